"""Another machine's sessions in the window, behind a real sshd."""

import base64
import re
from pathlib import Path
from urllib.parse import parse_qs, urlsplit

import pytest
from PIL import Image
from playwright.sync_api import expect

from harness import browser
from harness.projects import git, repository, use_stand_in_preset
from harness.remote import Box
from harness.review_page import ReviewPage
from harness.waiting import wait_for
from harness.workspace import Workspace
from harness.world import World

DROP = "(quoted) => { (window.thenqInbox ||= []).push({type: 'drop', quoted}); dispatchEvent(new Event('thenq')) }"


@pytest.fixture
def box():
    with World() as near, Box(near) as box:
        use_stand_in_preset(box)
        box.install_hooks()
        near.serve()
        box.serve()
        box.add("box")
        yield box


@pytest.fixture
def window(chromium, box):
    with browser.Window(chromium, box.near, viewport={"width": 1300, "height": 760}) as opened:
        yield opened


def notes_on(world):
    return [note["text"] for note in world.state()["notes"]]


def start_with_an_idea(window, root):
    page = window.page
    window.add("Say hello")
    window.choose("Say hello", "Start a session with this")
    page.get_by_label("Machine").select_option("box")
    expect(page.get_by_label("Project", exact=True)).to_have_value(re.compile("^box:"))
    page.get_by_label("Project", exact=True).fill(f"box:{root}")
    expect(page.get_by_label("Preset")).to_have_value("scripted")
    window.button("Start").click()
    expect(page.get_by_role("heading", level=1)).to_have_text("box:scripted")
    expect(page.locator(".tabs-heading")).to_have_text("box:api")
    expect(window.history).to_have_text(["Say hello"])


def change_and_undo(window, box, root):
    window.add("Round it [[write totals.py total = 2]]")
    window.page.get_by_role("switch", name="Auto").click()
    expect(window.history).to_have_count(2)
    review = ReviewPage(window)
    window.page.locator(".result").filter(has_text="Round it").get_by_role("button", name="Review", exact=True).click()
    expect(review.diff).to_contain_text("+total = 2")
    review.wait_idle("Undo")
    window.press("Alt+u")
    expect(window.button("Redo")).to_be_visible()
    assert git(box, root, "status", "--porcelain") == ""
    window.press("Control+f")
    window.page.keyboard.type("Round")
    expect(window.page.locator(".result-place")).to_have_text("box:scripted")
    window.pick("Decision log")
    expect(window.page.locator(".entry-tab").first).to_have_text("box:scripted")


def use_the_terminal(window, box, root):
    page = window.page
    window.pick("box:api")
    shell = Workspace(window).show("shell", 0)
    expect(shell).to_contain_text(re.compile(r"api[#$]"))
    page.evaluate("navigator.clipboard.writeText('mine')")
    page.keyboard.type("touch here\n")
    wait_for((root / "here").exists)
    terminal = box.tmux("list-clients", "-F", "#{client_tty}", server="thenq-shells").strip()
    Path(terminal).write_bytes(b"\x1b]52;c;" + base64.b64encode(b"theirs") + b"\a")
    expect(shell).to_contain_text("box offers for your clipboard: theirs")
    assert page.evaluate("navigator.clipboard.readText()") == "mine"
    window.button("Copy").click()
    expect(window.toast).to_contain_text("Copied")
    assert page.evaluate("navigator.clipboard.readText()") == "theirs"
    (root / "here").unlink()
    window.button("Workspace").click()


def run_a_plan(window, box, root):
    page = window.page
    window.pick("Run a plan")
    expect(page.get_by_label("Project", exact=True)).to_have_value(f"box:{root}")
    page.get_by_label("The plan's text").fill("# Tax\n\n- [ ] Add it\n  [[write tax.py rate = 19]]\n")
    window.button("Start 1 item").click()
    expect(page.get_by_role("list", name="Landed")).to_contain_text("Add it")
    [plan] = box.api("/api/plans")
    assert git(box, root, "show", f"{plan['branch']}:tax.py").strip() == "rate = 19"


def test_work_is_started_reviewed_and_watched_there(window, box):
    root = repository(box, "dev/api")
    start_with_an_idea(window, root)
    change_and_undo(window, box, root)
    use_the_terminal(window, box, root)
    run_a_plan(window, box, root)


def claim_nothing_of_it(window, box):
    page = window.page
    window.tab("box:web").click()
    expect(page.locator(".agent-card-age")).to_have_text("<1m old", use_inner_text=True)
    window.add("Only this")
    expect(window.hold).to_contain_text("Its machine is out of reach")
    window.row("Only this").press("Delete")
    expect(window.row("Only this")).to_have_count(0)
    box.near.api("/api/pause", {"on": True})
    expect(page.locator(".banners")).to_contain_text("not yet on box")
    box.near.api("/api/pause", {"on": False})
    with page.expect_response("**/api/timeline*") as ours:
        window.press("Control+u")
    ours.value.finished()
    expect(page.get_by_text("Its part is missing here")).to_be_visible()
    expect(page.locator(".empty")).to_have_count(0)
    window.tab("box:api").click()


def test_out_of_reach_all_is_old_and_a_note_is_kept(window, box):
    page, near = window.page, box.near
    window.allow_errors("status of 503")
    near.stand_in("local")
    agent = box.stand_in("api", "[[say Shall I go on?]]")
    agent.wait_state("idle")
    agent.prompt("Go")
    for world, name in [(box, "theirs.png"), (near, "mine.png")]:
        Image.new("RGB", (30, 20)).save(world.home / name)
    agent.add(f"Theirs\n{box.home}/theirs.png")
    box.thenq("add", "An idea there")
    pictures = []
    page.on(
        "request", lambda sent: "/thumbnail" in sent.url and pictures.extend(parse_qs(urlsplit(sent.url).query)["path"])
    )

    expect(window.row("An idea there").locator(".facts")).to_have_text("box")
    window.choose("An idea there", "Move to…")
    expect(page.get_by_role("menuitem")).to_have_text(["box:api"])
    window.press("Escape")
    window.tab("box:api").click()
    expect(window.row("Theirs").get_by_role("img")).to_have_js_property("naturalWidth", 30)
    reply = page.get_by_role("textbox", name="Reply to box:api")
    reply.fill("Yes")
    terminal = Workspace(window).pane("agent")
    expect(terminal).to_contain_text("Shall I go on?")
    box.stand_in("web").prompt("[[http 429 resets in 2h]]")
    expect(window.tab("box:web")).to_contain_text(re.compile("limit", re.I))

    box.cut()
    expect(page.locator(".header")).to_contain_text("box is out of reach. What you see of it is <1m old.")
    for shown in (window.tab("box:api"), page.locator(".agent-card"), window.row("Theirs")):
        expect(shown).to_contain_text("<1m old")
    expect(terminal).to_contain_text("It comes back here when box does")
    reply.press("Enter")
    expect(window.toast).to_contain_text("You can answer when box is back")
    window.choose("Theirs")
    expect(page.get_by_role("menuitem")).to_have_text(["Copy text"])
    window.press("Escape")

    window.box.fill("Kept")
    page.evaluate(DROP, [f"'{near.home}/mine.png'"])
    window.press("Enter")
    expect(window.row("Kept")).to_contain_text("Kept here")
    expect(window.hold).to_have_text("box has this queue, and decides when its notes go.")
    window.row("Kept").press("Enter")
    window.editor.fill(window.editor.input_value().replace("Kept", "Kept, and edited"))
    window.press("Enter")
    expect(window.queue).to_have_text(["Theirs", "Kept, and edited"])
    claim_nothing_of_it(window, box)

    box.mend()
    near.api("/api/remotes/box/connect", {})
    wait_for(lambda: len(notes_on(box)) == 3, lambda: notes_on(box))
    words, picture = next(text for text in notes_on(box) if text.startswith("Kept")).splitlines()
    assert words == "Kept, and edited"
    assert picture.strip("'").startswith(str(box.data))
    expect(page.locator(".whereabouts, .away-notice, .away-entry, .terminal-why")).to_have_count(0)
    expect(window.queue).to_have_text(["Theirs", "Kept, and edited"])
    expect(reply).to_have_value("Yes")
    reply.press("Enter")
    assert agent.wait_prompts(2)[1] == "Yes"
    expect(terminal).to_contain_text("Yes")
    assert [path for path in pictures if not path.startswith(("box:", str(near.data)))] == []

    box.freeze()
    window.add("In doubt")
    near.thenq("add", "An idea here")
    window.press("Control+f")
    page.keyboard.type("idea")
    expect(page.locator(".result .note-text")).to_have_text(["An idea here"])
    expect(page.get_by_text("Waiting for box")).to_be_visible()

    box.cut()
    window.tab("box:api").click()
    expect(window.row("In doubt")).to_contain_text("On its way to box")
    window.choose("In doubt")
    expect(page.get_by_role("menuitem")).to_have_text(["Copy text"])
    window.press("Escape")
    page.locator(".away-entry").click()
    window.button("Remove “box”").click()
    expect(page.get_by_role("dialog")).to_contain_text("The note that is kept here for it moves to the ideabox")
    window.button("Remove").click()
    expect(window.toast).to_contain_text("box may have got one already")
    expect(window.tab("box:api")).to_have_count(0)
    window.press("Control+1")
    expect(window.queue).to_have_text(["An idea here", "In doubt"])
