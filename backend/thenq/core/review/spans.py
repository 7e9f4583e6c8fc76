"""How a note's attempts add up to one change."""

from typing import Any

from msgspec.structs import replace

from thenq.core.notes.change import Change, Span
from thenq.core.notes.note import Note


def extended(note: Note, span: Span) -> Change | None:
    """The change of a note that goes out once more, or goes on. `note` is as it was before that."""
    change = note.change
    if span.is_retry and (change is None or change.gap is not None):
        # The retry alone would pass for all that the note did.
        return change
    if change is None or change.undone or change.commit is not None:
        return Change(spans=(span,))
    if not change.spans:
        return Change(spans=(span,), is_partial=note.received)
    *earlier, last = change.spans
    if last.before.root != span.before.root:
        return Change(gap="moved") if span.is_retry else Change(spans=(span,), is_partial=note.received)
    if last.after is None or lacks_after(note):
        # With no receipt, whatever has happened since is someone else's work.
        earlier += [replace(last, after=span.before, is_late=note.ended_at is not None)] if note.received else []
    else:
        earlier.append(last)
    return Change(spans=(*earlier, span), is_partial=change.is_partial)


def carried_on(note: Note, by: Note | None) -> Note:
    """Its work goes on in a new turn: that of a reply or a resume prompt, or with None one that its agent began."""
    if note.change is None or note.change.gap is not None:
        return note
    if by is not None and by.change is not None and by.change.spans:
        return replace(note, change=extended(note, by.change.spans[-1]))
    if note.change.undone or note.change.commit is not None:
        return replace(note, change=Change(gap="resumed"))
    return with_last(note, has_pause=note.status == "cut_short")


def lacks_after(note: Note) -> bool:
    """Its latest turn has ended, and no checkpoint has been taken since."""
    if not note.files_due or note.change is None or not note.change.spans:
        return False
    after = note.change.spans[-1].after
    return after is None or after.at < (note.ended_at or 0)


def with_last(note: Note, **changes: Any) -> Note:
    """The note, with these changes to its latest span."""
    if note.change is None or not note.change.spans:
        return note
    *earlier, last = note.change.spans
    return replace(note, change=replace(note.change, spans=(*earlier, replace(last, **changes))))
