"""A description of what thenq adds to an agent's settings folder."""

import shlex
from collections.abc import Callable
from pathlib import Path
from typing import Any

from msgspec import Struct, field

from thenq.system import paths

# Every hook line and file of ours carries this, whatever path it was installed from.
MARK = "managed by thenq"
Json = dict[str, Any]


class SharedFile(Struct, frozen=True):
    """A JSON or TOML file that is the user's. Both functions change the parsed content in place."""

    path: Path
    add: Callable[[Json], None]
    remove: Callable[[Json], None]
    # For JSON: the agent takes comments in it.
    allows_comments: bool = False


class Setup(Struct, frozen=True, kw_only=True):
    shared: list[SharedFile] = field(default_factory=list)
    # Files that are ours alone, with their content.
    own: Callable[[], dict[Path, str]] = dict
    own_mode: int = 0o644


def script_path(name: str) -> Path:
    return paths.data_dir() / "hooks" / name


def hook_line(script: str, *arguments: str, otherwise: str = "true") -> str:
    """A shell line that never fails, even when the script is gone: agents take some exit codes as a veto."""
    call = shlex.join(["sh", str(script_path(script)), *arguments])
    # Cursor, which runs Claude's lines too, appends its payload as a here-document. After a comment, it would be run.
    return f'{{ : {MARK}; {call} "$PPID" 2>/dev/null || {otherwise}; }}'


def for_any_shell(line: str) -> str:
    """For an agent that may give the line to $SHELL, which can be fish. `exec` keeps the agent as the parent."""
    # fish reads a backslash as an escape inside single quotes too.
    return "exec sh -c " + shlex.quote(line).replace("\\", r"""'"\\"'""")


def is_ours(hook: object) -> bool:
    return isinstance(hook, dict) and MARK in str(hook.get("command", ""))
