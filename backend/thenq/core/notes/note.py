"""A note: text parked for one session, a pool or a plan, or in the ideabox."""

from typing import Literal

from msgspec import Struct

from thenq.core.errors import ThenqError
from thenq.core.ids import IDEABOX, NoteId, PlanId, SessionId, plan_tab, pool_tab
from thenq.core.notes.attempt import Attempt, Cause, RouteName
from thenq.core.notes.change import Change
from thenq.core.notes.conditions import CheckRun, Conditions
from thenq.core.notes.landing import Landing
from thenq.core.notes.titles import title_of
from thenq.core.notes.verification import SkippedVerify, Verdict, Verification

Status = Literal["queued", "armed", "unconfirmed", "running", "cut_short", "done", "deleted"]
# `verifying`: its turn is over, so no event of its session concerns it. Users see it as `running`.
StoredStatus = Literal[Status, "verifying"]

WAITING: tuple[Status, ...] = ("queued", "armed")
IN_FLIGHT: tuple[Status, ...] = ("unconfirmed", "running")
CLOSED: tuple[Status, ...] = ("done", "deleted")
MAX_CHARS = 200_000
# What every agent takes whole, by every route.
SAFE_CHARS = 8000


class ChangedFile(Struct, frozen=True):
    path: str
    deleted: bool = False


class Note(Struct, kw_only=True, omit_defaults=True):
    id: NoteId
    text: str
    session: SessionId | None
    created_at: float
    position: float = 0
    # Only `lifecycle` changes it, and counts its moves.
    status: StoredStatus = "queued"
    moves: int = 0
    starred: bool = False
    project: str | None = None
    # For an imported note: the tool, and what the note was known by there.
    origin: str | None = None
    # It is kept for a remote, which may have it already. Until that has answered, nothing about it changes.
    in_transfer: bool = False
    # For one that another machine has transferred here: a digest of the text that it had there.
    offered_as: str | None = None
    # Who pressed Send on it while it was kept.
    sent_by: Literal["user", "agent"] | None = None
    # The session that added it. None for the user.
    author: SessionId | None = None
    # The main checkout of the project in whose pool it waits, or waited until a session took it.
    pool: str | None = None
    plan: PlanId | None = None
    command: bool = False
    # An edit holds it until that is saved or dropped.
    editing: bool = False
    # No page has that edit open.
    edit_left: bool = False
    # For a reply: the question. It goes only while that is still the one that was asked.
    answers: str | None = None
    # For thenq's own prompt after a usage limit: when the turn was cut. It goes only if none has begun since.
    resumes: float | None = None

    conditions: Conditions = Conditions()
    check_run: CheckRun | None = None
    # For a fresh context: the conversation that the agent has been told to clear.
    cleared: str | None = None
    # For thenq's own clear command: the note that asked for a fresh context.
    clears_for: NoteId | None = None

    # How often it was handed over, and the attempts whose outcome is final.
    attempts: int = 0
    history: tuple[Attempt, ...] = ()

    # The latest hand-over. `wire` is the text that a receipt has to match.
    route: RouteName | None = None
    wire: str | None = None
    # The files that `wire` has the agent attach.
    attached: tuple[str, ...] = ()
    # The lines, or the images' paths, that did not reach the agent.
    missing: str | None = None
    sent_at: float | None = None
    in_box: bool = False
    # For an agent that is watched: when Enter was pressed, with this text in the box.
    entered_at: float | None = None
    # The user presses Enter, and may change the text first.
    by_hand: bool = False
    # The turn during which the agent put it into a queue of its own, until the model has it.
    queued_in: str | None = None
    received: bool = False
    # Its turn goes on with an earlier note's work, and that note gets the result.
    carries_on: bool = False
    # Why it was cut short, and the words of the error or the hook.
    cause: Cause | None = None
    failure: str | None = None

    result: str | None = None
    # The sentence of the result that offers more work.
    offer: str | None = None
    # When its last turn ended.
    ended_at: float | None = None
    unread: bool = False
    files: tuple[ChangedFile, ...] = ()
    # How many there were, where `files` is cut off.
    file_count: int = 0
    files_due: bool = False
    closed_at: float | None = None
    closed_from: StoredStatus | None = None

    # None outside a git checkout.
    change: Change | None = None
    verification: Verification | None = None
    skipped_verify: SkippedVerify | None = None
    # What goes out in place of `text`, from a failed run of its verify command until the end of the turn that follows.
    retry: str | None = None
    # For a plan's item that an agent has been given.
    landing: Landing | None = None

    @property
    def tab(self) -> SessionId:
        if self.session is not None:
            return self.session
        return plan_tab(self.plan) if self.plan else pool_tab(self.pool) if self.pool else IDEABOX

    @property
    def summary(self) -> str:
        return summary_of(title_of(self.text))

    @property
    def prompt(self) -> str:
        return self.retry or self.text

    @property
    def goes_as_command(self) -> bool:
        return self.command and self.retry is None

    @property
    def conditions_in_force(self) -> Conditions:
        """Its conditions were met before its first attempt, so they do not hold a retry."""
        return Conditions() if self.retry else self.conditions

    @property
    def shown_status(self) -> Status:
        """It stays `running` until its verdict."""
        return "running" if self.status == "verifying" or (self.status == "armed" and self.retry) else self.status

    @property
    def began_at(self) -> float | None:
        """When its own text last went out. Retries do not count."""
        runs = len(self.verification.runs) if self.verification else 0
        own = [each.sent_at for each in self.history if not each.is_retry]
        return own[-1] if runs and own else self.sent_at

    @property
    def awaits_verdict(self) -> bool:
        return self.status == "verifying" or (self.retry is not None and self.status in ("armed", *IN_FLIGHT))

    @property
    def verdict(self) -> Verdict | None:
        is_done = self.status == "done" or (self.status, self.closed_from) == ("deleted", "done")
        if not is_done or self.verification is None or not self.verification.runs:
            return None
        return "passed" if self.verification.runs[-1].passed else "failed"

    @property
    def has_open_failure(self) -> bool:
        """Its verdict is `failed`, and the user has not marked it done."""
        return self.verdict == "failed" and self.verification is not None and not self.verification.accepted


def summary_of(text: str) -> str:
    line = text.lstrip().partition("\n")[0]
    return line if len(line) <= 100 else line[:99] + "…"


def session_of(tab: SessionId | None) -> SessionId | None:
    return None if tab == IDEABOX else tab


def checked_text(text: str) -> str:
    """The text as it is stored, or an error that says why it cannot be."""
    if len(text) > MAX_CHARS:
        raise ThenqError(
            "The note is too long: the limit is {limit:,} characters. Name a file in it instead.", limit=MAX_CHARS
        )
    try:
        text.encode()
    except UnicodeEncodeError:
        raise ThenqError("The note is not valid UTF-8 text. Convert it to UTF-8.") from None
    text = text.removeprefix("\ufeff").replace("\r\n", "\n").rstrip().lstrip("\n")
    if not any(char.isprintable() and not char.isspace() for char in text):
        raise ThenqError("The note is empty. Write some text.")
    return text
