"""Copying the images and files that a note names to its machine.

Only those in thenq's own folders go. A remote can get a path into a note's text, and must not get that file by it.
"""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated
from urllib.parse import quote

from msgspec import Meta, Struct

from thenq.core.errors import ThenqError
from thenq.core.text import quoted_path
from thenq.services.notes import attachments
from thenq.services.remotes.machine import Machine
from thenq.system import files, paths

# An answer to a dialog waits for no more than one part.
PART_BYTES = 256 << 10
_PART_SECONDS = 120
_NAME = re.compile(rf"images/{attachments.UNIQUE}\.png|files/{attachments.UNIQUE}/[^/.\0][^/\0]*")


class Stored(Struct):
    # None until it is whole.
    path: Annotated[str, Meta(max_length=4096, pattern=r"^/[^\x00-\x1f]*\Z")] | None
    bytes: Annotated[int, Meta(ge=0)]


class Part(Struct):
    start: Annotated[int, Meta(ge=0)]
    # Of the whole file.
    size: Annotated[int, Meta(ge=0)]


def carried(machine: Machine, text: str) -> str:
    """On the near side. The text, with their paths there. Doing it again stores nothing new."""
    for file in _named_in(text):
        there = _uploaded(machine, file)
        text = text.replace(quoted_path(str(file)), quoted_path(there)).replace(str(file), there)
    return text


def store(name: str, part: Part, data: bytes) -> Stored:
    """On the far side. A part that does not follow what is there is left out, and the answer says where to go on."""
    if not _NAME.fullmatch(name):
        raise ThenqError("There is no file {path}. Check the name.", path=name[:200])
    folder, _, rest = name.partition("/")
    path = paths.folder(folder) / rest
    path.parent.mkdir(exist_ok=True)
    begun = path.with_name(f".{path.name[:50]}.part")
    with files.locked(path.parent):
        if not path.exists():
            if part.start == _size_of(begun):
                files.append(begun, data)
            if (size := _size_of(begun)) < part.size:
                return Stored(None, size)
            begun.replace(path)
            files.sync(path.parent)
    return Stored(str(path), part.size)


def _uploaded(machine: Machine, file: Path) -> str:
    """After a break, it goes on where it was."""
    address, data, start = "/link/files/" + quote(str(file.relative_to(paths.data_dir()))), files.read(file), 0
    for _ in range(len(data) // PART_BYTES + 2):
        part = data[start : start + PART_BYTES]
        stored: Stored = machine.call("PUT", f"{address}?start={start}&size={len(data)}", part, Stored, _PART_SECONDS)
        if stored.path is not None:
            return stored.path
        start = stored.bytes
    raise ThenqError("{name} did not answer. Try again.", name=machine.name)


def _size_of(path: Path) -> int:
    return path.stat().st_size if path.exists() else 0


def _named_in(text: str) -> Iterator[Path]:
    for unique in dict.fromkeys(re.findall(attachments.UNIQUE, text)):
        image, folder = paths.data_dir() / "images" / f"{unique}.png", paths.data_dir() / "files" / unique
        for file in (image, *(folder / name for name in files.names_in(folder))):
            if (str(file) in text or quoted_path(str(file)) in text) and file.is_file():
                yield file
