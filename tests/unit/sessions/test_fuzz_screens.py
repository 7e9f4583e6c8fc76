"""Real screens, damaged. No reader raises, and none sees a free input box where there is none."""

import json
from functools import cache

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import replace

from harness.mutations import FIXTURES, processor_seconds, spliced
from thenq.agents import registry
from thenq.agents.described import Described
from thenq.agents.shared import styled
from thenq.core.sessions.agent_description import Description
from thenq.core.sessions.events import Prompted
from thenq.system.tmux import Capture

PIECES = ["", "\n", " ", "\xa0", "\x1b[", "\x1b[2m", "\x1b[7m", "\x1b[0m", "\x1b]8;;", "漢😀", "\u0301", "─" * 30, "┃"]
DESCRIBED = Described("own", Description(process="own", input=r"\s*[❯›>] ", busy="to interrupt", dialog="to cancel"))
pytestmark = pytest.mark.parametrize("agent", registry.BUILT_IN, ids=lambda agent: agent.id)
few = settings(max_examples=settings.default.max_examples // 5)


@cache
def screens(agent):
    folder = FIXTURES / agent.id
    return {
        name: Capture(
            text=(folder / f"screens/{name}.txt").read_text(),
            **{"cursor_row": 0} | {key: facts[key] for key in facts.keys() & {"cursor_row", "cursor_shown", "title"}},
        )
        for name, facts in json.loads((folder / "screens.json").read_text()).items()
    }


@cache
def dialogs(agent):
    return [each for each in screens(agent).values() if agent.read_screen(each).kind == "dialog"]


def is_free(agent, capture):
    screen = agent.read_screen(capture)
    return screen.kind == "input" and not (screen.draft or screen.busy or screen.special_mode)


def with_rows(capture, start, end, new):
    """The cursor stays with its row."""
    rows = capture.text.split("\n")
    shift = len(new) - len(rows[start:end]) if capture.cursor_row >= end else 0
    return replace(capture, text="\n".join([*rows[:start], *new, *rows[end:]]), cursor_row=capture.cursor_row + shift)


@few
@given(data=st.data())
def test_any_damage_reads_as_some_screen(agent, data):
    whole = data.draw(st.sampled_from(list(screens(agent).values())))
    text = data.draw(spliced([whole.text], PIECES))
    capture = replace(whole, text=text, cursor_row=data.draw(st.just(whole.cursor_row) | st.integers(0, 50)))
    for screen in (agent.read_screen(capture), agent.watch_screen(capture), DESCRIBED.read_screen(capture)):
        assert screen.kind == "input" or not screen.draft
        assert screen.mark.count("|") == 2
    assert agent.is_source(capture, Prompted("Fix it", at=0)) in (True, False, None)


def test_a_half_drawn_dialog_or_draft_is_no_free_box(agent):
    for capture in [*dialogs(agent), screens(agent)["draft"]]:
        rows = capture.text.split("\n")
        for count in range(len(rows)):
            assert not is_free(agent, with_rows(capture, count, len(rows), [""] * (len(rows) - count))), count


@few
@given(data=st.data())
def test_a_dialog_that_quotes_a_free_box_is_none(agent, data):
    """A command that waits for approval can hold any text, which is drawn past the margin."""
    quoting = [each for name, each in screens(agent).items() if name.startswith(("approval", "question", "plan"))]
    dialog = data.draw(st.sampled_from([each for each in quoting if each in dialogs(agent)]))
    rows = styled.plain(dialog.text).rstrip().split("\n")
    quoted = styled.plain(screens(agent)[data.draw(st.sampled_from(["idle", "fresh"]))].text).rstrip().split("\n")
    margin, at = (
        data.draw(st.sampled_from(["  ", "   ", "    ", "│ ", "  ┃  "])),
        data.draw(st.integers(0, len(rows) - 1)),
    )
    new = [margin + row for row in quoted[-data.draw(st.integers(1, 12)) :]]
    assert not is_free(agent, with_rows(dialog, at, at, new))


@few
@given(data=st.data())
def test_a_draft_is_seen_whatever_it_says_and_whatever_is_above_it(agent, data):
    capture = screens(agent)["draft"]
    draft = agent.read_screen(capture).draft.split("\n")[0]
    words = sorted({word for each in screens(agent).values() for word in styled.plain(each.text).split()})
    typed = " ".join(data.draw(st.lists(st.sampled_from(words), min_size=1, max_size=3)))[:50]
    before, found, after = capture.text.rpartition(draft)
    capture = replace(capture, text=before + typed + after)
    other = data.draw(st.sampled_from(list(screens(agent).values()))).text.split("\n")
    assert found and not is_free(agent, with_rows(capture, 0, 0, other[data.draw(st.integers(0, len(other))) :]))


def test_a_huge_pane_is_read_in_linear_time(agent):
    for name in ("idle", "approval"):
        capture = screens(agent)[name]
        rows = capture.text.split("\n")
        filled = [number for number, row in enumerate(rows) if styled.plain(row).strip()]
        for at in filled[-7:]:
            plain = styled.plain(rows[at]).rstrip()
            wide = [plain[:4] + unit * (30_000 // len(unit)) + "x" for unit in (" ", "┃", "∷ ", "context:  │ ✦")]
            for new in [*([row] for row in wide), *([[""] * 10_000 + ["x"]] if at in filled[-7::6] else [])]:
                with processor_seconds(0.5, (name, at, new[0][:20])):
                    screen = agent.watch_screen(with_rows(capture, at, at, new))
                assert name == "idle" or screen.kind != "input" or screen.busy
