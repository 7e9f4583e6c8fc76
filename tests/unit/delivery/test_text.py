import re
import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from thenq.agents.claude import paste
from thenq.core.text import echoes, lost_lines, printable, shows

NASTY = st.text(st.one_of(st.characters(codec="utf-8"), st.sampled_from("\x1b[201~\r\n\t!/@\\ ")))


@given(NASTY)
def test_no_key_escapes_its_paste(text):
    keys = "".join(step.keys for step in paste.steps(paste.defuse(printable(text))))
    assert re.fullmatch("(\x1b\\[200~[^\x00-\x08\x0b-\x1f\x7f-\x9f]*\x1b\\[201~)+", keys)


@given(NASTY)
def test_a_defused_note_is_never_a_command(text):
    defused = paste.defuse(printable(text))
    assert not defused.startswith("!") and not defused.lstrip().startswith("/")


@given(NASTY)
@pytest.mark.hazard("pasted note is distrusted")
def test_a_rewritten_echo_is_a_receipt(text):
    sent = printable(text)
    rewritten = unicodedata.normalize("NFC", sent).replace("\t", "    ").strip()
    assert echoes(f'<pasted_content id="a1">\n{rewritten}\n</pasted_content id="a1">', sent)


def test_other_text_is_no_receipt_and_gets_no_enter():
    assert echoes("[Image #1] match this", "match this\n'/tmp/a shot.png'")
    assert not echoes("no, go back", "go")
    assert shows("and then run the tests", "fix it and then run the tests")
    assert shows("98\n99", "\n".join(map(str, range(100))))
    assert not shows("s", "now run the tests") and not shows("the tests", "now run the tests")
    assert not shows("half typed now run the tests", "now run the tests")
    assert not shows("", "now run the tests")


SENT = "Do not touch the logo\nDelete the other images\nThen run all the tests again"


@pytest.mark.parametrize(
    ("prompt", "lost"),
    [
        (SENT, None),
        (f"Look: {SENT}", None),
        ("Something else altogether, typed by hand", None),
        (SENT.replace("Delete the other images\n", ""), "Delete the other images"),
        (SENT.partition("\n")[2], "Do not touch the logo"),
    ],
)
def test_the_lines_that_a_prompt_lacks_are_named(prompt, lost):
    assert lost_lines(prompt, SENT) == lost
