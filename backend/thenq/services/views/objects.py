"""The objects that scripts and the page see. Fields may be added, never renamed or dropped."""

from typing import Any, Literal

from msgspec import Struct

from thenq.core.attention.needs import Kind as NeedKind
from thenq.core.holds import Hold
from thenq.core.ids import NoteId, SessionId
from thenq.core.notes.attempt import Cause, Outcome
from thenq.core.notes.conditions import CheckState
from thenq.core.notes.note import Route, Status
from thenq.core.sessions.colors import ColorSource
from thenq.core.sessions.session import Doubt
from thenq.core.sessions.session import State as SessionState
from thenq.core.sessions.stall import Action
from thenq.core.sessions.stall import Cause as StallCause

SettingKind = Literal["bool", "int", "float", "text", "choice", "list", "table"]


class Limit(Struct):
    name: str
    percent: float
    resets_at: str | None


class Chips(Struct):
    model: str | None
    effort: str | None
    context_percent: float | None
    context_tokens: int | None
    cost_usd: float | None
    limits: list[Limit]
    lines_added: int | None
    lines_removed: int | None
    branch: str | None
    worktree: str | None


class Option(Struct):
    label: str
    description: str


class Choice(Struct):
    question: str
    options: list[Option]
    multiple: bool


class Request(Struct):
    id: str
    tool: str
    subject: str
    # The whole command, diff or input. `html` is the same, rendered, where it is Markdown.
    detail: str
    format: Literal["text", "diff", "markdown"]
    html: str | None
    choices: list[Choice]
    # False: it can be answered only in the agent's terminal.
    answerable: bool


class Stall(Struct):
    cause: StallCause
    # The same in words.
    reason: str
    # What `go-on` does, and to which note.
    action: Action
    note: NoteId | None
    # That note's first line, or the words of what failed.
    words: str
    since: str


class Need(Struct):
    kind: NeedKind
    # Sort by this, then by `since`. 0: blocked. 1: stopped. 2: a finished turn that was not looked at.
    group: int
    since: str
    words: str
    # For `unknown`: why. `words` then say what to do.
    doubt: Doubt | None
    # The queue does not move until the user acts.
    stall: Stall | None


class Session(Struct):
    id: SessionId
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
    color_source: ColorSource
    # The choices for recolouring.
    color_names: dict[str, str]
    chips: Chips | None
    need: Need | None
    request: Request | None
    # While it works: `thinking`, or the phase of its latest `tool`.
    activity: Literal["thinking", "running", "finished", "failed"] | None
    tool: str | None
    project: str
    tty: str | None
    # Its state has changed since the user last looked.
    moved: bool
    # The message that ended on the `question`, as safe HTML.
    question_html: str | None
    # For a row from `thenq report`: the status as it was given. Such a row takes no notes.
    report: str | None
    # When its usage limit ends, if that is known.
    resets_at: str | None
    can_clear: bool
    # False: thenq's support for this agent has never been run against it.
    verified: bool
    # The number of unread results.
    unread: int
    # It changes whenever its results do.
    results_version: str
    # thenq has launched it, and its agent shows no input box yet.
    starting: bool
    # Why its agent did not start.
    start_failure: str | None
    preset: str | None
    # It is never offered for a restore.
    disabled: bool


class Awaited(Struct):
    summary: str
    status: Status
    session: SessionId | None


class ChangedFile(Struct):
    path: str
    deleted: bool


class Attempt(Struct):
    number: int
    # `running` and `unconfirmed` may still change, if this is the latest.
    outcome: Outcome | Literal["running"]
    cause: Cause | None
    session: SessionId | None
    route: Route | None
    sent_at: str | None
    ended_at: str | None
    # The closing message, or the words of the error or of the hook that refused it.
    result: str | None
    # What was sent, if the note has been edited since.
    text: str | None


class Note(Struct):
    id: NoteId
    text: str
    session: SessionId | None
    status: Status
    hold: Hold | None
    starred: bool
    created_at: str
    sent_at: str | None
    result: str | None
    closed_at: str | None
    # Its status before it was closed.
    closed_from: Status | None
    project: str | None
    command: bool
    # It has an edit that is neither saved nor dropped; and no page has that edit open.
    editing: bool
    edit_left: bool
    route: Route | None
    # The text was pasted and still waits in the agent's input box.
    in_box: bool
    # The lines, or the images' paths, that did not reach the agent.
    missing: str | None
    # The sentence of the result that offers more work.
    offer: str | None
    reply: bool
    # The hold, or a more exact word for it, such as `check_failed`. The catalog has `hold.` and this as a key.
    hold_detail: str | None
    # The condition for which it lets later notes pass, in the words of `hold_detail`.
    waits_for: str | None
    parked: bool
    at: str | None
    after: str | None
    awaited: Awaited | None
    fresh: bool
    check: str | None
    # Of its last run.
    check_state: CheckState | None
    check_output: str | None
    # When its turn ended, and how many seconds after it was sent.
    ended_at: str | None
    duration: float | None
    unread: bool
    # Changed during its turn. A long list is cut off, and `file_count` is not.
    files: list[ChangedFile]
    file_count: int
    # Oldest first.
    attempts: list[Attempt]
    # It is `done` on the user's word, and not by the end of its own turn.
    marked_done: bool
    # Only in searches and lists of results.
    session_label: str | None = None
    result_html: str | None = None


class LogEntry(Struct):
    at: str
    session: SessionId | None
    label: str | None
    note: NoteId | None
    # The first line of the note, or the request that a verifier judged.
    summary: str | None
    kind: str
    # The hold for `held`, the route for `sent`, a verifier's words.
    reason: str | None
    message: str


class Check(Struct):
    name: str
    status: Literal["ok", "warning", "error"]
    detail: str
    # The command that fixes it.
    fix: str | None = None
    # Whether the window can do that itself.
    fixable: bool = False
    # For the window, where `name` is not the word to show.
    label: str | None = None


class Setting(Struct):
    key: str
    kind: SettingKind
    label: str
    description: str
    group: str
    value: Any
    default: Any
    minimum: float | None
    maximum: float | None
    choices: dict[str, str] | None


class SettingsPage(Struct):
    path: str
    fields: list[Setting]


class State(Struct):
    sessions: list[Session]
    notes: list[Note]
    settings: dict[str, Any]
    # Faults that the user should know of, such as a broken settings file.
    problems: list[str]
    # The tab to which a page last added a note.
    last_used: str | None
    paused: bool
    # How many sessions are offered for a restore.
    restorable: int = 0
