"""A note's change: the checkpoints around its attempts, and what has been done with it since."""

from typing import Literal

from msgspec import Struct

from thenq.core.ids import NoteId
from thenq.core.notes.checkpoint import Checkpoint

# Why a note in a git checkout has no diff. `moved`: its agent went to another checkout. `resumed`: its
# agent went on by itself after an undo or a commit.
Gap = Literal["too_slow", "failed", "moved", "resumed"]


class Span(Struct, frozen=True, kw_only=True, omit_defaults=True):
    """From a hand-over to the end of the last turn that went on with it."""

    before: Checkpoint
    after: Checkpoint | None = None
    is_retry: bool = False
    # Other work of its session went on meanwhile.
    overlaps: bool = False
    # `after` was not taken at once, so later work may be in it.
    is_late: bool = False
    # Its agent or its subagents were still at work at `after`.
    is_early: bool = False
    # Its agent went on by itself after a usage limit, so whatever was edited in that pause is in it.
    has_pause: bool = False
    # The labels of the other sessions that worked in the checkout meanwhile.
    others: tuple[str, ...] = ()


class Change(Struct, frozen=True, kw_only=True, omit_defaults=True):
    spans: tuple[Span, ...] = ()
    gap: Gap | None = None
    # Earlier attempts have no checkpoints, or none any more.
    is_partial: bool = False
    # git's words, for `failed`.
    failure: str | None = None
    lines_added: int = 0
    lines_removed: int = 0
    # The first few ignored or very large paths that changed.
    left_out: tuple[str, ...] = ()
    # They are all ignored folders, as a build or a test run changes with nearly every note.
    is_only_output: bool = False
    undone: bool = False
    # The note that tells its agent of the undo.
    notice: NoteId | None = None
    commit: str | None = None

    @property
    def pairs(self) -> list[tuple[Checkpoint, Checkpoint]]:
        return [(span.before, span.after) for span in self.spans if span.after is not None]

    @property
    def others(self) -> list[str]:
        return sorted({label for span in self.spans for label in span.others})
