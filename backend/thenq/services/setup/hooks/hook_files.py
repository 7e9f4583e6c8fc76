"""An agent's files that may hold hooks: their format, and whether thenq or the user wrote them."""

import os
from pathlib import Path
from typing import Protocol

from thenq.agents.shared.setup import MARK, Json, SharedFile
from thenq.system.files import commented_json_file, json_file, toml_file


class Format(Protocol):
    def read(self, path: Path) -> Json: ...
    def dump(self, content: Json) -> str: ...
    def encoded(self, path: Path, content: Json) -> bytes: ...


def format_of(shared: SharedFile) -> Format:
    if shared.allows_comments:
        return commented_json_file
    return toml_file if shared.path.suffix == ".toml" else json_file


def is_ours(path: Path) -> bool:
    return path.is_file() and MARK.encode() in path.read_bytes()


def is_theirs(path: Path) -> bool:
    return os.path.lexists(path) and not is_ours(path)
