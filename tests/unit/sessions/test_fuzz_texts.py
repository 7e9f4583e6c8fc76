"""TODO.md, times, closing messages, diffs and tags, damaged or hostile."""

import contextlib
import json
import re
import subprocess
from pathlib import Path
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from harness.mutations import processor_seconds, spliced
from harness.sessions import session_with
from thenq.core import line_ends, times
from thenq.core.errors import ThenqError
from thenq.core.sessions.questions.rules import SENTENCE_CHARS
from thenq.core.setup import releases
from thenq.core.workspace import todo, todo_edits
from thenq.services.sessions.questions import classify
from thenq.services.views import markdown
from thenq.services.workspace import code_diff

NEW = {"agent_name": "", "palette_color": "", "created_at": 0, "since": 0}
NOW = 1_800_000_000
ZONES = st.sampled_from([None, *map(ZoneInfo, ["Europe/Berlin", "Australia/Lord_Howe", "Pacific/Kiritimati"])])
ODD = ["", " ", "\n", "\r", "\r\n", "\t", "\0", "\x0c", "\x85", "\u2028", "\ufeff", "\xa0", "İ", "ſ", "٣", "😀", "\\"]
TODO = (
    "# Ideas\n- milk\n\n# Claude\n## api\n> uuid=own\n> dangerous\n### Message 0\nsent\n"
    "### Message 1 @jc(2030-01-02 03:04)\nlater\n### WAIT\n@jc(14:30) Run\n```sh\nmake\n```\n\n## [D] web\n### WAIT\n"
)
TODOS = spliced(
    [TODO, TODO.replace("\n", "\r\n")], [*ODD, "\udce9", "\n### WAIT\n", "\n## ", "\n### Message 7", "@jc("]
)
TIMES = ["14:30", "3pm", "+1h30m", "+2 days and 1.5 hours", "2027-03-28 02:30", "2027-12-25T14:30:00+01:00"]
RESETS = ["resets Jan 3, 9am (Asia/Tokyo)", "Try again in 1h 5s", "resets at 11:30pm", "retry on Sep 9th, 2027 3:05 AM"]
CASES = (Path(__file__).parents[2] / "fixtures/question_cases.jsonl").read_text().splitlines()
MESSAGES = [json.loads(line)["text"] for line in CASES]
MARKUP = [
    *ODD,
    "```",
    "\n```\n",
    "`",
    "**",
    "\n> ",
    "\n- ",
    "\n|a|b|\n|-|-|\n",
    "&#10;",
    "[a](",
    "<script>",
    "?",
    "\n# ",
]
# Each of its short rows stands for 250 cells.
SPARSE_TABLE = "|a" * 250 + "\n" + "|-" * 250 + "\n" + "a\n" * 250 + "\n"


@given(TODOS)
def test_an_edit_of_a_damaged_todo_changes_no_other_section(text):
    found = todo.sections(text)
    assert "".join(todo.lines_of(text)) == text.removeprefix(todo.BOM)

    def words(sections):
        return [([message.body for message in each.messages], each.draft) for each in sections]

    assert words(found) == words(
        each for each in todo.sections(todo_edits.with_section(text, "a", "N")) if each.uuid != "N"
    )
    for index, section in enumerate(found):
        for edited in (todo_edits.with_wait(text, section), todo_edits.with_key(text, section, "last", "1")):
            assert words(todo.sections(edited)) == words(found)
        with contextlib.suppress(ThenqError):
            when, body = todo.split_schedule(section.draft)
            if body:
                expected = words(found)
                expected[index] = ([*expected[index][0], body], "")
                filed = todo_edits.with_draft_filed(text, section, 9, None if when is None else "2030-01-02 03:04")
                assert words(todo.sections(filed)) == expected


@pytest.mark.parametrize("unit", [" ", "\\", "`", "@jc(", "\n", "\n## a", "\n### Message 1"])
def test_a_long_todo_is_read_in_linear_time(unit):
    filler = unit * (100_000 // len(unit))
    text = TODO.replace("03:04)", f"03:04){filler}.").replace("make", f"{filler}.")
    with processor_seconds(2, unit):
        first = todo.sections(text)[0]
        assert not todo.is_cut_off(text, first) or unit == "\n## a"
        assert "03:04" not in todo_edits.with_marker(text, first.messages[1], None)


@given(TODOS)
def test_an_untouched_file_keeps_its_line_ends(text):
    assert line_ends.restored(text, line_ends.plain(text)) == text


@given(spliced(TIMES + RESETS, [*ODD, "9999", "0001", "0", "99", "/", "..", "24", "-"]), ZONES)
def test_a_damaged_time_is_refused_or_survives_its_marker(text, zone):
    assert isinstance(times.reset_in(text, NOW, zone), float | None)
    for read in (times.parse, times.of_marker):
        try:
            moment = read(text, NOW, zone)
        except ThenqError:
            continue
        assert abs(moment - NOW) <= times.MAX_DAYS_AHEAD * 86_400
        marker = times.as_marker(moment, zone)
        assert times.as_marker(times.of_marker(marker, NOW, zone), zone) == marker


@given(spliced(MESSAGES, MARKUP))
def test_a_damaged_message_has_a_verdict_and_shows_as_text(text):
    verdict = classify(text)
    assert (verdict.sentence is None) == (verdict.verdict == "done")
    assert len(verdict.sentence or "") <= SENTENCE_CHARS
    tags = set(re.findall(r"<(\w+)", markdown.as_html(text)))
    assert tags.isdisjoint({"script", "img", "iframe", "details", "input"})


@pytest.mark.parametrize(
    "text",
    [
        SPARSE_TABLE * 60,
        f"[a]: https://{'b' * 50_000}\n\n" + "[a]" * 15_000,
        "> " * 40_000,
        "- " * 40_000,
        "[" * 500_000,
    ],
    ids=["tables", "references", "quotations", "lists", "brackets"],
)
def test_hostile_markdown_stays_small_and_hides_no_question(text):
    text += "\n\nShould I drop the old table?"
    with processor_seconds(4, text[:20]):
        html = markdown.as_html(text)
        assert classify(text).verdict == "asks"
    assert len(html) < 10 * len(text) and "drop the old table" in html


NAMES = st.lists(st.sampled_from([*'ab"\\\t\n\r 漢', " b", "@@ ", "diff --git ", "\u2028"]), min_size=1, max_size=4)
LINES = st.sampled_from(["diff --git a/x b/x", "@@ -1 +1 @@", "rename to y", "Binary files ", "--", "a\rb", "\x0c", ""])


@settings(max_examples=settings.default.max_examples // 15)
@given(st.dictionaries(NAMES.map("".join), st.lists(LINES, max_size=3), min_size=3, max_size=12))
def test_the_diff_gives_back_any_name_and_line_that_git_was_given(tmp_path_factory, written):
    root = tmp_path_factory.mktemp("checkout")
    for name, lines in written.items():
        (root / name).write_bytes("".join(f"{line}\n" for line in lines).encode())
    subprocess.run("git init -q && git add -A", shell=True, cwd=root, check=True)
    diff = code_diff.diff(session_with(agent="claude", cwd=str(root), **NEW))
    assert {file.path: [line[1:] for line in file.lines[1:]] for file in diff.files} == written


@given(spliced(["v1.2.3", "1.0.0rc1", "v2.0.post1"], [*ODD, "-", ";id", "$(", "9" * 5000, "!", "+x"]))
def test_a_release_has_a_plain_short_tag(tag):
    for version, kept in releases.by_version([tag]).items():
        assert re.fullmatch(r"[v0-9][0-9a-z.-]{2,45}", kept) and releases.version_of(str(version)) in (version, None)


@given(
    spliced(["host.example/team/thenq.git"], [*ODD, "@", ":", "/", "[", "#", "?", "%"]),
    st.sampled_from(["https", "ssh"]),
)
def test_no_address_keeps_its_password(rest, scheme):
    assert "secret" not in (releases.public_url(f"{scheme}://me:secret@{rest}") or "")
