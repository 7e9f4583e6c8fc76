"""What is on the screen at the look, and what comes up between the paste and Enter."""

import json

import pytest

from harness.waiting import wait_for

PERMISSION = [" Bash", " rm -rf dist", " Do you want to proceed?", " ❯ 1. Yes", "   2. No"]
LIMIT_CHOICES = ["Upgrade your plan", "Stop and wait for limit to reset"]
SURVEY = ["● How is Claude doing this session? (optional)", "  1: Bad    2: Fine   3: Good   0: Dismiss", ""]


def shown(agent, text):
    agent.pane.wait_screen(text)


@pytest.mark.hazard("permission notice comes late")
def test_a_dialog_that_nothing_has_reported_yet_holds_a_note(shared, agent):
    agent.draw_dialog(*PERMISSION)
    shown(agent, "proceed")
    note = agent.force("run the tests")
    shared.wait_note(note, status="armed", hold="dialog")
    agent.hook("Notification", notification_type="permission_prompt")
    assert agent.keys() == ""
    agent.draw()
    agent.status("idle")
    agent.takes(note)


@pytest.mark.hazard("paste answers a permission prompt")
def test_a_dialog_that_opens_after_the_paste_gets_no_enter(shared, agent):
    note = agent.force("run the tests")
    assert agent.pasted() == "run the tests"
    agent.draw_dialog(" run the tests", *PERMISSION)
    shared.wait_note(note, status="unconfirmed", in_box=True)
    assert agent.keys() == ""


@pytest.mark.hazard("Enter on the limit menu")
@pytest.mark.parametrize("choices", [LIMIT_CHOICES, LIMIT_CHOICES[::-1]], ids=["upgrade first", "wait first"])
def test_a_note_that_falls_due_at_the_limit_menu_presses_nothing(shared, agent, choices):
    agent.draw_dialog(" What do you want to do?", f" ❯ 1. {choices[0]}", f"   2. {choices[1]}")
    shown(agent, choices[1])
    note = agent.park("go on", conditions={"at": "+1s"})
    shared.wait_note(note, status="armed", hold="dialog")
    assert agent.keys() == ""


@pytest.mark.hazard("feedback survey in the way")
def test_the_survey_above_an_empty_box_gets_no_rating(shared, agent):
    agent.draw(above=SURVEY)
    shown(agent, "Dismiss")
    note = agent.force("1 more thing")
    shared.wait_note(note, status="armed", hold="dialog")
    assert agent.keys() == ""
    agent.draw()
    agent.takes(note)


@pytest.mark.hazard("suggestion mistaken for a draft")
def test_a_dim_suggestion_is_an_empty_box(agent):
    agent.draw("\x1b[7mr\x1b[0;2mun the linter\x1b[0m")
    shown(agent, "run the linter")
    agent.takes(agent.park("update the docs", send=True))


@pytest.mark.hazard("tmux copy mode eats Enter")
def test_copy_mode_that_begins_after_the_paste_does_not_keep_its_enter(agent):
    agent.park("run the tests", send=True)
    text = agent.pasted()
    agent.pane.tmux("copy-mode", "-t", agent.pane.id)
    agent.draw(text)
    assert agent.keys(30) == "\r"


@pytest.mark.hazard("screen wording changed")
def test_words_that_thenq_does_not_know_never_mean_idle(shared, agent):
    agent.draw(above=["◍ Cogitating"])
    agent.status("cogitating")
    assert agent.session()["state"] == "unknown"
    note = agent.force("run the tests")
    shared.wait_note(note, status="armed", hold="unknown_screen")
    shared.api(f"/api/notes/{note}/disarm", {})

    agent.begin("think")
    shared.wait_note(agent.park("then this", send=True), status="armed", hold="busy")
    assert agent.session()["state"] == "busy" and agent.keys() == ""


@pytest.mark.hazard("vim normal mode")
def test_the_real_client_in_vims_normal_mode_takes_a_note_once_as_text(shared):
    claude = shared.claude("--settings", json.dumps({"editorMode": "vim"}), project="vim")
    claude.wait_screen("INSERT")
    claude.keys("Escape")
    wait_for(lambda: "INSERT" not in claude.screen(), claude.screen)
    text = "dd is no command\nnor is :q"
    note = shared.api("/api/notes", {"text": text, "session": claude.session_id, "send": True})
    shared.wait_note(note["id"], status="done")
    assert [prompt.strip() for prompt in claude.wait_prompts(1)] == [text]
    claude.tmux("kill-pane", "-t", claude.id)
