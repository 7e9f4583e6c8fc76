"""Which prompts count as a note's receipt."""

import pytest
from msgspec.structs import replace

from thenq.core.notes import outcomes
from thenq.core.notes.note import Note
from thenq.core.sessions.events import Prompted

TEXT = "Fix it\nthen run the tests"
WAITING = Note(id="n", text=TEXT, session="s", created_at=0)
ENTERED = replace(WAITING, status="unconfirmed", route="tmux", wire=TEXT, sent_at=10, entered_at=10.1)


@pytest.mark.parametrize("words", ["s", "something else that the user typed", "tests", "?"])
def test_other_words_after_our_enter_are_no_receipt(words):
    assert not outcomes.is_receipt(ENTERED, Prompted(words, at=11))


def test_a_note_without_letters_is_not_confirmed_by_words():
    thumb = replace(ENTERED, text="👍", wire="👍")
    assert outcomes.is_receipt(thumb, Prompted("👍", at=11))
    assert not outcomes.is_receipt(thumb, Prompted("stop", at=11))


@pytest.mark.parametrize(
    "prompt",
    [Prompted(TEXT, at=11), Prompted("Fix it", at=11), Prompted("", at=11), Prompted("tests", reported=False, at=11)],
    ids=["whole", "a line", "a hook without text", "the end on a screen"],
)
def test_the_turn_after_our_enter_is_one_if_its_words_may_be_the_notes(prompt):
    assert outcomes.is_receipt(ENTERED, prompt)


def test_a_command_may_arrive_in_other_words():
    command = replace(ENTERED, text="/review", wire="/review", command=True)
    assert outcomes.is_receipt(command, Prompted("Look over the changes", at=11))


def test_a_short_line_that_turns_up_inside_other_words_is_no_receipt():
    assert not outcomes.is_receipt(replace(ENTERED, wire="Pick one:\na\nb"), Prompted("what about lunch", at=11))


@pytest.mark.parametrize(
    ("sent", "prompt", "counts"),
    [
        ("go on", "go on, but slowly", True),
        ("go on", "please go on", True),
        ("go on", "undergo one more check", False),
        ("Rename the parser module to reader", "Rename the parser module to lexer", True),
        ("Rename the parser module\nthen commit", "First pull. Rename the parser module. Stop there.", True),
        ("run the tests", "fix the tests", False),
        ("run the tests", "what time is it", False),
        ("run the tests", "", False),
        ("/compact", "what time is it", False),
    ],
)
def test_a_note_that_the_user_enters_may_be_edited_but_not_replaced(sent, prompt, counts):
    note = replace(ENTERED, wire=sent, by_hand=True, entered_at=None, command=sent.startswith("/"))
    assert outcomes.is_receipt(note, Prompted(prompt, at=500)) == counts


@pytest.mark.parametrize(
    ("prompt", "counts"),
    [
        ("Fix issue 55 and run the tests\nthen commit it", True),
        ("Fix issue 55 and run the te", True),
        ("keep the names\nthen commit it", True),
        ("Fix issue 54 and run the tests\nkeep the names\nthen commit it", False),
        ("Fix issue 5 and run the tests\nkeep the names\nthen commit it", False),
        ("Fix issue 55 and run the tests, but quickly", False),
    ],
)
def test_a_part_of_a_note_is_its_receipt_and_a_similar_prompt_is_not(prompt, counts):
    note = replace(ENTERED, wire="Fix issue 55 and run the tests\nkeep the names\nthen commit it", entered_at=None)
    assert outcomes.is_receipt(note, Prompted(prompt, at=11)) == counts
