"""The objects of the workspace, as the page sees them."""

from typing import Literal

from msgspec import Struct

from thenq.core.ids import NoteId
from thenq.core.machines import Place
from thenq.core.review.patch import FileDiff

FileProblem = Literal["binary", "encoding", "huge"]


class Unconfirmed(Struct):
    id: str
    kind: str
    words: str


class Todo(Struct):
    exists: bool
    # From the root of the session's project.
    path: str
    # Of this session's `### WAIT`, from 1.
    wait_line: int | None
    draft: str
    # Schedules and flags that thenq did not write, and a heading that may be the draft's. They wait for the user.
    unconfirmed: list[Unconfirmed]
    # The notes of drafts that were sent, and that the agent has not got yet.
    pending: list[NoteId]


class FileForm(Struct):
    """What a file has besides its text, for when it is gone by the time it is saved."""

    mode: int
    bom: bool
    line_end: str


class CodeFile(Struct):
    # The same for every path and session that leads to this file.
    id: Place
    # Of its bytes. Empty when there is no such file.
    version: str
    # With plain line ends and no BOM. None when the asker has this version, or there is a problem.
    text: str | None
    read_only: bool
    problem: FileProblem | None
    # The global TODO.md's whole path, and otherwise the path that was asked for.
    name: str
    # Its absolute path, with links resolved.
    place: str
    # Its path from the agent's folder.
    cited: str
    # None when there is no such file, or a problem.
    form: FileForm | None


class FileList(Struct):
    paths: list[str]
    modified: list[str]
    # There are more files than are listed.
    cut: bool


class Diff(Struct):
    in_git: bool
    files: list[FileDiff]
    # There are more changes than are listed.
    cut: bool
    # The checkout is a linked worktree.
    in_worktree: bool = False
