"""The real CLIs as their users set them up. test_every_agent.py has their default looks."""

import json

import pytest

from harness import clis
from harness.mock_models import STALLING
from harness.round_trip import round_trip
from harness.waiting import wait_for

STATUS_LINE = {"type": "command", "command": "printf 'my line\\n❯ ────────\\n'"}
CLAUDE_LOOKS = {
    "default": ({}, (), (100, 40)),
    "screen-reader": ({}, ("--ax-screen-reader",), (80, 24)),
    "classic-vim-calm-narrow": (
        {"tui": "default", "editorMode": "vim", "prefersReducedMotion": True, "statusLine": STATUS_LINE},
        ("--name", "a name that is longer than the pane is wide"),
        (36, 24),
    ),
}
CALM_CODEX = {"animations": False, "status_line": [], "terminal_title": []}
GEMINI_BARE = {"hideBanner": True, "hideFooter": True, "useBackgroundColor": False, "showSpinner": False}
LOOKS = {
    "codex-calm": (CALM_CODEX, "", (80, 24)),
    "codex-raw-inline-vim": (
        {"raw_output_mode": True, "alternate_screen": "never", "vim_mode_default": True},
        "",
        (80, 24),
    ),
    "gemini-bare-vim": ({"ui": GEMINI_BARE, "general": {"vimMode": True, "enableAutoUpdate": False}}, "", (60, 24)),
    "copilot-screen-reader": ({"statusLine": STATUS_LINE, "scrollbar": False}, "--screen-reader", (80, 24)),
    "opencode-clear-narrow": ({"theme": "lucent-orng"}, "", (44, 24)),
    "opencode-mini": ({}, "--mini", (80, 24)),
    "cline-short": ({}, "", (80, 18)),
}


def send(world, pane, text):
    return world.api("/api/notes", {"text": text, "session": pane.session_id, "send": True})["id"]


@pytest.mark.parametrize("look", CLAUDE_LOOKS)
def test_claude(world, look):
    settings, arguments, size = CLAUDE_LOOKS[look]
    world.claude_settings.parent.mkdir()
    world.claude_settings.write_text(json.dumps(settings))
    world.install_hooks()
    world.serve()
    round_trip(world, world.claude(*arguments, size=size), world.model, lambda pane: pane.answer("Escape"))


@pytest.mark.parametrize("look", LOOKS)
def test_the_others(world, look):
    settings, arguments, size = LOOKS[look]
    cli = clis.driver(look.partition("-")[0], world, settings, arguments)
    world.serve()
    round_trip(world, cli.start(hooks=True, size=size), world.models, cli.refuse)


@pytest.mark.parametrize("hooks", [False, True], ids=["no-hooks", "hooks"])
def test_codex_without_a_spinner_is_busy_while_it_writes(world, hooks):
    world.serve()
    pane = clis.driver("codex", world, CALM_CODEX).start(hooks=hooks)
    pane.wait_state("idle")
    first = send(world, pane, f"note-one [[say {STALLING}]]")
    pane.wait_screen("And goes on")
    # The footer has the last hint of work, and a narrow pane cuts that off.
    pane.resize(16, 40)
    wait_for(lambda: "interrupt" not in pane.screen(), pane.screen)
    second = send(world, pane, "note-two")
    if not hooks:
        wait_for(lambda: (pane.session()["need"] or {}).get("doubt") == "hidden_turn", pane.session)
    assert (world.note(first)["status"], world.note(second)["hold"]) == ("running", "busy")
    pane.resize(80, 40)
    world.models.release("stalling")
    world.wait_note(second, status="done")
    assert world.note(first)["result"].startswith(STALLING) and len(world.models.received("note-two")) == 1


def test_a_pane_of_eight_rows_takes_a_line_and_holds_more_until_it_grows(served):
    pane = served.claude(size=(80, 8))
    served.wait_note(send(served, pane, "one short line"), status="done")
    note = send(served, pane, "the first of\ntwo lines")
    served.wait_note(note, status="armed", hold="small_pane")
    [row] = wait_for(lambda: [each for each in served.api("/api/waiting") if each["need"]["doubt"]], "Needs you")
    assert "Make the pane larger" in row["need"]["words"] and "the first of" not in pane.screen()
    pane.resize(80, 24)
    served.wait_note(note, status="done")
    assert [each.strip() for each in pane.wait_prompts(2)] == ["one short line", "the first of\ntwo lines"]


def test_copilot_draws_an_error_like_an_answer_for_a_screen_reader_yet_the_note_is_not_done(world):
    cli = clis.driver("copilot", world, {}, "--screen-reader")
    world.serve()
    pane = cli.start(size=(80, 24))
    pane.wait_state("idle")
    world.wait_note(send(world, pane, "note-one [[http 400]]"), status="cut_short")
    pane.wait_state("error")
    assert world.wait_note(send(world, pane, "note-two [[say Fine.]]"), status="done")["result"] == "Fine."
    refused = send(world, pane, "note-three [[bash touch approved]]")
    cli.refuse(pane)
    world.wait_note(refused, status="cut_short")
    pane.wait_state("interrupted")
