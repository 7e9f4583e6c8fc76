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

_UPLOAD_SECONDS = 600
_NAME = re.compile(rf"images/{attachments.UNIQUE}\.png|files/{attachments.UNIQUE}/[^/.\0][^/\0]*")


class Stored(Struct):
    path: Annotated[str, Meta(max_length=4096, pattern=r"^/[^\x00-\x1f]*\Z")]


def carried(machine: Machine, text: str) -> str:
    """On the near side. The text, with their paths there. Doing it again stores nothing new."""
    for file in _named_in(text):
        address = "/link/files/" + quote(str(file.relative_to(paths.data_dir())))
        there = machine.call("PUT", address, files.read(file), Stored, _UPLOAD_SECONDS).path
        text = text.replace(quoted_path(str(file)), quoted_path(there)).replace(str(file), there)
    return text


def store(name: str, data: bytes) -> Stored:
    """On the far side."""
    if not _NAME.fullmatch(name):
        raise ThenqError("There is no file {path}. Check the name.", path=name[:200])
    folder, _, rest = name.partition("/")
    files.write_whole(path := paths.folder(folder) / rest, data)
    return Stored(str(path))


def _named_in(text: str) -> Iterator[Path]:
    for unique in dict.fromkeys(re.findall(attachments.UNIQUE, text)):
        image, folder = paths.data_dir() / "images" / f"{unique}.png", paths.data_dir() / "files" / unique
        for file in (image, *(folder / name for name in files.names_in(folder))):
            if (str(file) in text or quoted_path(str(file)) in text) and file.is_file():
                yield file
