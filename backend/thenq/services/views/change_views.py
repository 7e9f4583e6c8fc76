"""The parts of a note's JSON that tell what it changed and whether that works."""

from typing import Literal

from msgspec import Struct

from thenq.core.notes.change import Gap
from thenq.core.notes.note import Note
from thenq.core.time_format import iso


class ChangeView(Struct):
    # Whether `thenq diff` has something to show, unless the checkpoints have been pruned since.
    has_diff: bool
    # Why it went without checkpoints.
    gap: Gap | None
    lines_added: int
    lines_removed: int
    # The labels of the other sessions that worked in the checkout meanwhile.
    other_sessions: list[str]
    # The first 20 ignored or very large paths that changed meanwhile.
    left_out: list[str]
    undone: bool
    # A note that tells its agent of the undo has been added.
    told: bool
    # The id of the commit that `thenq commit` made of it.
    commit: str | None


class VerifyRunView(Struct):
    passed: bool
    # Its last 40 lines. After a failure, one more says how it ended.
    output: str
    ended_at: str
    # In seconds.
    duration: float


class VerificationView(Struct):
    command: str
    # `pending`: the first turn has not ended. `retrying`: a failure's output is on its way, or being worked on.
    # `stopped`: the note was cut short or closed before a verdict.
    state: Literal["pending", "running", "retrying", "passed", "failed", "stopped"]
    # How many retries it may have.
    retries: int
    # Oldest first.
    runs: list[VerifyRunView]
    # The user has marked it done in spite of a failure.
    accepted: bool


def change(note: Note) -> ChangeView | None:
    if (source := note.change) is None:
        return None
    return ChangeView(
        has_diff=bool(source.pairs),
        gap=source.gap,
        lines_added=source.lines_added,
        lines_removed=source.lines_removed,
        other_sessions=source.others,
        left_out=list(source.left_out),
        undone=source.undone,
        told=source.notice is not None,
        commit=source.commit,
    )


def verification(note: Note) -> VerificationView | None:
    if (source := note.verification) is None:
        return None
    runs = [VerifyRunView(run.passed, run.output, iso(run.ended_at), round(run.seconds, 1)) for run in source.runs]
    view = VerificationView(
        source.command.text, note.verdict or "stopped", source.command.retries, runs, source.accepted
    )
    if note.awaits_verdict:
        view.state = "running" if note.status == "verifying" else "retrying"
    elif note.status in ("unconfirmed", "running"):
        view.state = "pending"
    return view
