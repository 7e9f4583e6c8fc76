"""Events in any order, as hooks, the status file and the transcript deliver them."""

from msgspec.structs import replace

from harness.sessions import changed, session_with
from thenq.core.sessions import turns
from thenq.core.sessions.events import CutShort, DialogOpened, Exited, Opened, Polled, Prompted, Stopped

FRESH = session_with(palette_color="#000000")
IDLE = FRESH.with_turn(status="idle", polled=True)
ASKED = [
    Prompted("go", at=10, turn="1"),
    Stopped("Drop it?", "Drop it?", at=11, turn="1"),
    Polled("idle", at=11.1),
]


def after(*events, start=IDLE):
    for event in events:
        start = turns.apply(start, event, event.at)
    return start


def test_unknown_is_never_idle():
    assert FRESH.state == after(Polled("unknown", at=1)).state == "unknown"


def test_a_session_is_not_free_while_it_starts():
    assert after(Opened(at=1), start=FRESH).state == "idle"
    assert after(Opened(at=1), start=replace(FRESH, life="starting")).state == "unknown"


def test_a_stop_alone_does_not_end_the_turn():
    stopped = after(Prompted("go", at=10, turn="1"), Stopped("Done.", at=11, turn="1"))
    assert stopped.state == "busy"
    assert after(Polled("busy", at=10), start=stopped).state == "busy"
    assert after(Polled("idle", at=11.1), start=stopped).state == "idle"


def test_only_the_user_lifts_a_question_or_resets_the_budget():
    asking = changed(after(*ASKED), auto_used=2)
    woken = after(
        Polled("idle", at=20),
        Prompted("<task-notification>", "machine", at=21, turn="2"),
        Stopped("Noted.", at=22, turn="2"),
        Polled("idle", at=22.1),
        start=asking,
    )
    assert (woken.state, woken.queue.auto_used) == ("asking", 2)
    answered = after(Prompted("yes", at=30, turn="3"), start=woken)
    assert (answered.outcome.question, answered.queue.auto_used) == (None, 0)


def test_a_polled_idle_clears_no_pause():
    for pause in ("interrupted", "error", "limited"):
        paused = after(Prompted("go", at=10, turn="1"), CutShort(pause, at=11, turn="1"), Polled("idle", at=50))
        assert paused.state == pause


def test_late_and_repeated_events_reopen_nothing():
    asking = after(*ASKED)
    for late in (Prompted("go", at=12, turn="1"), Stopped("Drop it?", "Drop it?", at=12, turn="1"), DialogOpened(at=9)):
        assert after(late, start=asking).state == "asking"
    next_turn = after(Prompted("yes", at=20, turn="2"), start=asking)
    assert after(Stopped("Drop it?", "Drop it?", at=21, turn="1"), start=next_turn) == next_turn


def test_a_turn_whose_end_cannot_be_read_pauses():
    stopped = after(Prompted("go", at=10, turn="1"), Stopped(None, at=11, turn="1"))
    assert turns.apply(stopped, Polled("idle", at=11), 20).outcome.pause == "unread"


def test_the_stop_payload_decides_whether_subagents_run():
    running = after(Prompted("go", at=10, turn="1"), Stopped("Delegated.", subagents=2, at=11, turn="1"))
    assert running.state == "background"
    ended = after(Stopped("All back.", at=20, turn="2"), Polled("idle", at=20.1), start=running)
    assert ended.state == "idle"
    assert after(Exited(at=30), start=running).state == "ended"


def test_a_prompt_that_the_status_tells_of_before_it_says_busy_is_no_interruption():
    # The status keeps its old time, since it has not changed yet.
    begun = turns.apply(IDLE.with_conversation(offset=1), Polled("idle", 100, at=5), 100.1)
    assert (begun.state, begun.outcome.pause) == ("busy", None)


def test_calls_that_overtake_each_other_count_in_the_order_they_were_made():
    heard = turns.in_call_order
    start, end, escape = Prompted("", at=20), Stopped("Done.", at=20), CutShort("interrupted", at=20)
    rested = IDLE.with_turn(ended_at=10)
    assert heard(rested, start, 11) == [start]
    assert heard(rested, end, 12) == [Prompted("", at=12), end]
    assert heard(rested, escape, 12) == [escape]
    # The screen has told of that turn already.
    assert heard(rested, start, 8) == []
    assert heard(rested, end, 9) == [end]
    running = rested.with_turn(phase="open", called_at=12)
    assert heard(running, end, 13) == [end]
    assert heard(running, start, 11) == heard(running, end, 11) == []
