"""The objects that scripts and the page see. Fields may be added, never renamed or dropped."""

from typing import Any, Literal

from msgspec import Struct

from thenq.core.holds import Hold
from thenq.core.note import Route, Status
from thenq.core.session import State as SessionState


class Session(Struct):
    id: str
    agent: str
    agent_name: str
    label: str
    color: str
    state: SessionState
    since: str
    cwd: str
    pid: int | None
    pane: str | None
    conversation: str | None
    auto: bool
    question: str | None
    auto_used: int
    # The way a note would go. `inbox` arrives as a peer's message; `stop_reply` works only as a turn ends.
    route: Route | None
    hooked: bool
    # The agent's own words for an error or a limit.
    failure: str | None


class Note(Struct):
    id: str
    text: str
    session: str | None
    status: Status
    hold: Hold | None
    starred: bool
    created_at: str
    sent_at: str | None
    result: str | None
    closed_at: str | None
    project: str | None
    command: bool
    route: Route | None
    # The text was pasted and still waits in the agent's input box.
    in_box: bool


class LogEntry(Struct):
    at: str
    session: str | None
    label: str | None
    note: str | None
    # The first line of the note.
    summary: str | None
    kind: str
    # The hold for `held`, the route for `sent`.
    reason: str | None
    message: str


class Check(Struct):
    name: str
    status: Literal["ok", "warning", "error"]
    detail: str
    # The command that fixes it.
    fix: str | None = None


class State(Struct):
    sessions: list[Session]
    notes: list[Note]
    settings: dict[str, Any]
    # Faults that the user should know of, such as a broken settings file.
    problems: list[str]
