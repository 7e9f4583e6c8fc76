"""An edit holds its note until it is saved or dropped, and its words are never lost."""

import json

import pytest
from playwright.sync_api import expect

from harness.browser import BACKEND_AWAY, Window
from harness.waiting import wait_for


def begin_edit(window, agent, words="new words"):
    """With Auto on, so that only the edit keeps the note back."""
    world, note = window.world, agent.add("old words")
    window.row("old words").dblclick()
    window.editor.fill(words)
    world.wait_note(note, hold="editing")
    world.api(f"/api/sessions/{agent.session_id}/auto", {"on": True})
    wait_for(lambda: words in json.dumps(world.api("/api/memory").get(f"edit-{note}")))
    return note


def test_edit_outlives_reload_and_restart(window, agent):
    world, note = window.world, begin_edit(window, agent)
    window.allow_errors(BACKEND_AWAY)
    window.page.reload()
    expect(window.editor).to_have_value("new words")
    expect(window.box).to_be_focused()
    world.wait_note(note, hold="editing", edit_left=False)

    address = window.page.url
    window.page.goto("about:blank")
    world.wait_note(note, hold="editing", edit_left=True)
    window.page.goto(address)
    world.wait_note(note, hold="editing", edit_left=False)

    world.kill_backend()
    window.page.goto("about:blank")
    world.serve()
    world.wait_note(note, hold="editing", edit_left=True)
    window.page.goto(address)
    expect(window.editor).to_have_value("new words")
    window.editor.press("Enter")
    world.wait_note(note, status="done", editing=False, edit_left=False)
    assert agent.prompts() == ["new words"]
    expect(window.box).to_have_value("")


def test_left_edit_opens_with_its_tab(chromium, window, agent):
    """In a page that was loaded before the edit began, and that has an edit of its own."""
    world, other = window.world, window.world.stand_in("left behind")
    other.wait_state("idle")
    own = begin_edit(window, agent, "own words")
    with Window(chromium, world) as closing:
        closing.show(other)
        left = begin_edit(closing, other, "left words")
    world.wait_note(left, edit_left=True)

    window.show(other)
    expect(window.editor).to_have_value("left words")
    world.wait_note(own, hold="editing", edit_left=True)
    window.editor.press("Enter")
    assert wait_for(other.prompts) == ["left words"]
    window.show(agent)
    expect(window.editor).to_have_value("own words")
    window.editor.press("Enter")
    assert wait_for(agent.prompts) == ["own words"]


@pytest.mark.parametrize("page_is_open", [True, False])
def test_the_edit_command_saves(window, page_is_open):
    world = window.world
    agent = world.stand_in(f"command {page_is_open}")
    agent.wait_state("idle")
    window.show(agent)
    note, address = begin_edit(window, agent), window.page.url
    if not page_is_open:
        window.page.goto("about:blank")
        world.wait_note(note, edit_left=True)
    world.thenq("edit", note, "from the shell")
    assert wait_for(agent.prompts) == ["from the shell"]
    if not page_is_open:
        window.page.goto(address)
    expect(window.box).to_have_value("new words")


def test_escape_has_undo(window, agent):
    note = agent.add("old words")
    window.row("old words").dblclick()
    window.editor.fill("new words")
    window.editor.press("Escape")
    window.world.wait_note(note, hold="auto_off")
    window.button("Undo").click()
    expect(window.editor).to_have_value("new words")
    window.world.wait_note(note, hold="editing")

    # Once the note has gone, the words come back to the note box.
    window.world.api(f"/api/notes/{note}/send", {})
    window.editor.press("Escape")
    expect(window.queue).to_have_count(0)
    window.press("Control+z")
    expect(window.box).to_have_value("new words")
    assert agent.prompts() == ["old words"]


def test_escape_and_undo_while_stopped(window, agent):
    world, note = window.world, begin_edit(window, agent)
    window.allow_errors(BACKEND_AWAY)
    world.kill_backend()
    expect(window.page.get_by_text("Not connected to thenq")).to_be_visible()
    window.editor.press("Escape")
    window.button("Undo").click()
    world.serve()
    expect(window.button("Save")).to_be_enabled()
    world.wait_note(note, hold="editing", edit_left=False)
    expect(window.editor).to_have_value("new words")

    world.kill_backend()
    expect(window.page.get_by_text("Not connected to thenq")).to_be_visible()
    window.editor.press("Escape")
    world.serve()
    world.wait_note(note, status="done")
    assert agent.prompts() == ["old words"]


def test_words_typed_during_the_save(window, agent):
    saves = []
    note = begin_edit(window, agent)
    window.page.route(f"**/api/notes/{note}", lambda route: saves.append(route))
    window.page.keyboard.type("\n and more")
    wait_for(lambda: saves or window.page.wait_for_timeout(20))
    saves[0].continue_()
    expect(window.box).to_have_value("new words and more")
    assert wait_for(agent.prompts) == ["new words"]


def test_edit_kept_by_the_first_release(window, agent):
    note = window.world.note(agent.add("old words"))
    window.box.fill("a draft")
    window.world.api("/api/memory/edit", {"note": note, "text": "kept words"}, "PUT")
    window.page.reload()
    expect(window.box).to_have_value("a draft\nkept words")
