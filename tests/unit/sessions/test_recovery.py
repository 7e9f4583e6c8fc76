import pytest

from harness.sessions import changed, session_with
from thenq.core.sessions import recovery, turns
from thenq.core.sessions.events import CutShort, Polled, Prompted, Stopped


def cut(words, pause="error"):
    return turns.apply(session_with(polled=True), CutShort(pause, words, at=1000), 1000)


@pytest.mark.parametrize(
    "words",
    [
        "API Error: 529 Overloaded",
        "API Error: 500 Internal server error",
        "API Error: Connection error.",
        "API Error: Unable to connect to API (ECONNRESET)",
        "Request timed out",
        "API Error: Request rejected (429)",
        "API Error: Server is temporarily limiting requests (not your usage limit)",
        "stream disconnected before completion",
    ],
)
def test_a_passing_error(words):
    assert recovery.is_passing(words)


@pytest.mark.parametrize(
    "words",
    [
        "API Error: 400 max_tokens: 512 is too few",
        "API Error: 401 Invalid API key · Please run /login",
        "Credit balance is too low",
        "429 You exceeded your current quota",
        "API Error: 429 Usage limit reached",
        "Prompt is too long",
        "The model gave no answer.",
        "",
    ],
)
def test_an_error_that_is_left_to_the_user(words):
    assert not recovery.is_passing(words)


def test_the_pauses_grow_up_to_a_limit_of_tries():
    times = [recovery.goes_on_at(changed(cut("529"), error_resumes=count), 6) for count in range(7)]
    assert times == [1005, 1015, 1045, 1135, 1405, 1600, None]
    assert recovery.goes_on_at(changed(cut("529"), resumed_cut=1000), 6) is None


def test_a_short_rate_limit_is_waited_out_and_a_long_one_is_no_passing_error():
    assert recovery.goes_on_at(cut("429 Rate limit. Try again in 40s", "limited"), 6) == 1040
    assert recovery.goes_on_at(cut("429 resets in 2h", "limited"), 6) is None


def test_a_turn_that_ends_well_gives_all_tries_back():
    session = turns.apply(changed(cut("529"), error_resumes=2), Prompted("go on", "note", at=1010, turn="2"), 1010)
    assert session.outcome.error_resumes == 2
    session = turns.apply_all(session, [Stopped("Done.", at=1020, turn="2"), Polled("idle", at=1020)], 1020)
    assert session.outcome.error_resumes == 0
