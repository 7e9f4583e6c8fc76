import pytest

from thenq.core.notes.note import SAFE_CHARS
from thenq.core.review import commit_message, output

LONG = "Move the retry logic out of the upload handler and into a helper that the download can use too"


@pytest.mark.parametrize(
    ("note", "message"),
    [
        ("Fix the totals.", "Fix the totals"),
        ("# Fix  the totals\r\n\r\nThey round\n  twice.", "Fix the totals\n\nThey round\n  twice."),
        ("'/tmp/a shot.png'\nMatch this\x1b[2J", "Match this"),
        ("/tmp/shot.png", "Apply a note"),
        (LONG, f"Move the retry logic out of the upload handler and into a helper that\n\n{LONG}"),
    ],
)
def test_a_commit_message_is_made_from_the_note(note, message):
    assert commit_message.of_note(note) == message


def test_a_huge_note_gives_a_message_of_bounded_length():
    subject, body = commit_message.of_note("x" * 200_000).split("\n\n")
    assert (len(subject), len(body)) == (72, 2001)


def test_output_keeps_its_end_and_nothing_that_drives_a_terminal():
    lines = "".join(f"\x1b[31m{number}\x1b[0m\r\n" for number in range(100))
    assert output.ending(lines, 2, "") == "\n".join([*map(str, range(60, 100)), "[exit 2]"])
    assert output.ending("fine\n", 0, "") == "fine"
    assert len(output.ending("x" * 8000, None, "[stopped]")) < SAFE_CHARS - 2500


def test_a_progress_bar_and_a_link_leave_only_what_a_terminal_would_show():
    bar = "".join(f"\r{percent}%" for percent in range(101))
    printed = f"\x1b[31merror\x1b(B\x1b[m in \x1b]8;;file:///x\x1b\\a.py\x1b]8;;\x07\n{bar}\r\n"
    assert output.ending(printed, 1, "") == "error in a.py\n100%\n[exit 1]"


def test_output_makes_an_agent_attach_nothing():
    text = "@/etc/passwd (@secret) me@example.com\n  /tmp/shot.png\n@"
    assert output.as_plain_text(text) == "\\@/etc/passwd (\\@secret) me@example.com\n`/tmp/shot.png`\n@"
