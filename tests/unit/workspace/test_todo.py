"""Edits of a TODO.md keep every byte outside the edit."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from thenq.core.workspace import todo, todo_edits

ENDS = st.sampled_from([["\n"], ["\r\n"], ["\n", "\r\n", "\r\n"]])
WORDS = ["words", "", "  indented ", "çağrı 👍", "\udce9 latin", "a\rb\x0c\u2028c", "> uuid=quoted", "#### deep", "\\x"]
FENCES = ["```sh", "```", "~~~", " # a comment"]
QUOTED = ["### Message 99", "### Message 1 @jc(2020-01-01 10:00)", "### WAIT", "\\### Message 2", "\\# one"]
OTHERS = [
    ["## api", "> uuid=other", "> dangerous", "### Message 0", "theirs", "### WAIT", "their draft", ""],
    ["## [DELETED] api", "> uuid=own", "### WAIT", "deleted"],
    ["## api", "> uuid=own", "> cira=1", "### WAIT", "skipped"],
    ["## [X] old", "notes", "```", "### WAIT", "```"],
]
ELSEWHERE = ["# Ideas", "```md", "## api", "> uuid=own", "### WAIT", "```", "not a session"]


def some(choices, most=3):
    return st.lists(st.sampled_from(choices), max_size=most)


@st.composite
def files(draw):
    """A file in five parts: all above our section, its head, its log, WAIT and the draft, and all below."""
    ends, count = draw(ENDS), draw(st.sampled_from([0, 2, 24, 25, 28]))
    above = [*draw(st.sampled_from([[], ELSEWHERE])), "# Claude", *(x for each in draw(some(OTHERS)) for x in each)]
    head = ["## api", "> uuid=own", *draw(some(["> colour=red", "> last=5", "free text"], 1))]
    log = [line for number in range(count) for line in (f"### Message {number}", f"sent {number}")]
    draft = ["### WAIT", *draw(some(WORDS + FENCES + QUOTED, 5)), "last words"]
    below = [*draw(some([""])), *(x for each in draw(some([*OTHERS, ELSEWHERE])) for x in each)]
    parts = [
        "".join(line + ends[index % len(ends)] for index, line in enumerate(part))
        for part in (above, head, log, draft, below)
    ]
    parts[0] = draw(st.sampled_from(["", todo.BOM])) + parts[0]
    if draw(st.booleans()):
        last = 4 if parts[4].strip() else 3
        parts[last:] = [parts[last].rstrip("\r\n"), *[""] * (4 - last)]
    return parts


def own(text):
    return todo.named(todo.sections(text), ["own"])


@given(files(), st.sampled_from([None, "2030-01-02 03:04"]))
def test_filing_moves_only_wait_and_the_message_reads_as_the_draft_did(parts, marker):
    above, head, log, _, below = parts
    text = "".join(parts)
    before = own(text)
    if marker:
        text = "".join([above, head, log, parts[3].replace("\n", "\n@jc(03:04)\n", 1), below])
    filed = todo_edits.with_draft_filed(text, own(text), before.next_number, marker)
    after = own(filed)
    assert filed.startswith(above + head + log)
    assert filed.endswith(below)
    assert after.messages[:-1] == before.messages
    last = after.messages[-1]
    assert (last.number, last.marker, last.body, after.draft) == (len(before.messages), marker, before.draft, "")
    if text.count("\n") == text.count("\r\n"):
        assert filed.count("\n") == filed.count("\r\n")

    trimmed = todo_edits.trimmed(filed, after)
    dropped = "".join(todo.lines_of(log)[: 2 * max(len(after.messages) - 25, 0)])
    assert trimmed == above + head + filed.removeprefix(above + head + dropped)


@given(files())
def test_a_key_or_a_state_changes_one_line(parts):
    above, head, *rest = parts
    text, rest = "".join(parts), "".join(rest)
    assert todo_edits.with_key(text, own(text), "uuid", "new") == above + head.replace("=own", "=new") + rest
    disabled = todo_edits.with_disabled(text, own(text), True)
    assert disabled == above + head.replace("## api", "## [D] api") + rest
    assert todo_edits.with_disabled(disabled, own(disabled), False) == text
    assert todo_edits.with_wait(text, own(text)) == text
    stamped = todo_edits.with_key(text, own(text), "last", "77")
    kept = [line for line in todo.lines_of(text) if not line.startswith("> last=")]
    assert [line for line in todo.lines_of(stamped) if not line.startswith("> last=77")] == kept
    assert own(stamped).keys["uuid"] == own(stamped).line + 1


@given(files(), some([*WORDS, *FENCES, *QUOTED, "# Claude", "## api"]))
def test_a_scheduled_message_takes_any_body_and_is_never_trimmed(parts, lines):
    above, head, *rest = parts
    rest, body = "".join(rest), "\n".join(["first", *lines, "last"])
    text = f"{above}{head}### Message 500 @jc(2030-01-02 03:04)\r\nold\r\n{rest}"
    message = own(text).schedules[500]
    assert todo_edits.trimmed(text, own(text)) == text
    assert todo_edits.with_marker(text, message, None) == f"{above}{head}### Message 500\r\nold\r\n{rest}"
    edited = todo_edits.with_body(text, message, body)
    assert own(edited).schedules[500].body == body
    assert todo_edits.with_body(edited, own(edited).schedules[500], "old") == text


@given(files() | st.lists(st.sampled_from([todo.BOM, "# Ideas\r\n", "- milk", "\n"]), max_size=3))
def test_a_new_section_is_one_insertion(parts):
    text = "".join(parts)
    added = todo_edits.with_section(text, "[D] two\nlines", "new")
    split = next((index for index, pair in enumerate(zip(text, added, strict=False)) if len(set(pair)) > 1), len(text))
    assert added.endswith(text[split:])
    new = todo.named(todo.sections(added), ["new"])
    assert (new.label, new.disabled, new.draft, new.wait) == ("(D) two lines", False, "", new.line + 2)
    assert [each.draft for each in todo.sections(added) if each != new] == [each.draft for each in todo.sections(text)]


@pytest.mark.parametrize(
    ("headings", "rivals", "expected"),
    [
        ("## Mine", [], "Mine"),
        ("## Mine", ["web"], None),
        ("## web\n## API", ["web"], "API"),
        ("## api", ["api"], None),
        ("## one\n## two", [], None),
        ("## api\n> uuid=dormant", [], None),
        ("## [D] api", [], None),
    ],
)
def test_a_heading_without_a_uuid_is_taken_only_if_it_can_be_nobody_elses(headings, rivals, expected):
    found = todo.unclaimed(todo.sections(f"# Claude\n{headings}\n"), "api", rivals)
    assert (found and found.label) == expected


@pytest.mark.parametrize(
    ("draft", "expected"),
    [
        ("```sh\n# all\n```", True),
        ("~~~\r\n## all\r\n~~~\r\n", True),
        ("````md\n```\n# Title\n````", True),
        ("```\nmake\n```\n# Ideas\n```\nother\n```", False),
        ("```make``` it\n# Ideas\n```\nother\n```", False),
        ("```\nnever closed\n# Ideas", False),
    ],
)
def test_a_heading_in_a_code_block_is_seen_to_cut_the_draft_off(draft, expected):
    text = f"# Claude\n## api\n> uuid=own\n### WAIT\n{draft}"
    assert todo.is_cut_off(text, own(text)) == expected


def test_a_schedule_counts_after_blank_lines():
    text = "# Claude\n## api\n> uuid=own\n### WAIT\n \r\n\t\n @jc(9:30) \n\n  later"
    assert todo.split_schedule(own(text).draft) == ("9:30", "  later")
