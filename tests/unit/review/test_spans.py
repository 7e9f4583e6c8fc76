import pytest
from msgspec.structs import replace

from thenq.core.notes.change import Change, Span
from thenq.core.notes.checkpoint import Checkpoint
from thenq.core.notes.note import Note
from thenq.core.review import spans

ONE, TWO, THREE = (Checkpoint(root="/a", repository="/a/.git", ref=str(at), at=at) for at in (1, 2, 3))
CLOSED, OPEN, NEXT = Span(before=ONE, after=TWO), Span(before=ONE), Span(before=THREE)
RETRY = replace(NEXT, is_retry=True)


def note_with(change, **fields):
    return Note(id="n", text="go", session="s", created_at=0, change=change, **fields)


def test_a_further_attempt_adds_a_span():
    assert spans.extended(note_with(Change(spans=(CLOSED,))), NEXT).spans == (CLOSED, NEXT)


def test_an_attempt_that_never_ended_counts_only_if_the_agent_took_it():
    assert spans.extended(note_with(Change(spans=(OPEN,))), NEXT).spans == (NEXT,)
    taken = note_with(Change(spans=(OPEN,)), received=True)
    assert spans.extended(taken, NEXT).pairs == [(ONE, THREE)]


@pytest.mark.parametrize("change", [{"undone": True}, {"commit": "abc"}])
def test_a_resend_begins_anew_after_an_undo_or_a_commit(change):
    assert spans.extended(note_with(Change(**{"spans": (CLOSED,), **change})), NEXT) == Change(spans=(NEXT,))


def test_a_resend_after_a_gap_is_only_a_part():
    assert spans.extended(note_with(Change(gap="too_slow"), received=True), NEXT) == Change(
        spans=(NEXT,), is_partial=True
    )


def test_an_agent_that_goes_on_by_itself_after_a_limit_takes_in_the_pause():
    cut = note_with(Change(spans=(CLOSED,)), status="cut_short")
    assert spans.carried_on(cut, None).change.spans == (replace(CLOSED, has_pause=True),)
    undone = replace(cut, change=replace(cut.change, undone=True))
    assert spans.carried_on(undone, None).change == Change(gap="resumed")


def test_a_retry_alone_never_passes_for_the_whole_change():
    assert spans.extended(note_with(Change(gap="too_slow")), RETRY) == Change(gap="too_slow")
    assert spans.extended(note_with(None), RETRY) is None
    elsewhere = replace(RETRY, before=replace(THREE, root="/b"))
    assert spans.extended(note_with(Change(spans=(CLOSED,))), elsewhere) == Change(gap="moved")


def test_each_turn_of_a_note_needs_a_checkpoint_after_it():
    ended = [note_with(Change(spans=(CLOSED,)), files_due=True, ended_at=at) for at in (1.5, 2.5)]
    assert list(map(spans.lacks_after, ended)) == [False, True]
