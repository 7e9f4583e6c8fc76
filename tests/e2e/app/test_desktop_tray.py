"""The tray's menu, read and clicked as a tray host does."""

import pytest

from harness.desktop import Desktop
from harness.tray_menu import TrayMenu
from harness.waiting import wait_for


def test_the_menu_acts_on_notes(world):
    desktop = Desktop(world)
    world.serve("start", "--here")
    pane = world.stand_in("my_api")
    session = pane.wait_state("idle")["id"]
    menu = TrayMenu(desktop)

    def add(text, tab=session):
        return world.api("/api/notes", {"text": text, "session": tab})["id"]

    twins = [add("<b>same_text</b> & more"), add("<b>same_text</b> & more")]
    asking, last = add("[[say Which one do you want?]]"), add("last")
    for number in range(12):
        add(f"idea {number} " + "long " * 30, None)
    top = [
        "Open thenq",
        "Quick note",
        "Send next to my__api",
        "my__api (4)",
        "Ideabox (12)",
        "Pause all",
        "Mute alerts",
        "Settings",
        "Quit",
    ]
    wait_for(lambda: list(menu.rows()) == top, lambda: str(menu.rows()))
    assert menu.tooltip() == "thenq · 4 notes waiting"
    ideas = list(menu.rows("Ideabox (12)"))[2:]
    assert len(ideas) == 9 and ideas[-1] == "4 more…" and max(map(len, ideas)) <= 48
    assert list(menu.rows("Ideabox (12)", ideas[0])) == ["Mark done", "Delete"]

    label = "<b>same__text</b> & more"
    world.api(f"/api/notes/{twins[0]}/move", {"position": 9})
    menu.choose("my__api (4)", "[[say Which one do you want?]]", "Send")
    # A note whose turn asked a question stays open until that is answered.
    world.wait_note(asking, status="running", result="Which one do you want?")
    wait_for(lambda: menu.tooltip() == "thenq · my_api needs you · 3 notes waiting", menu.tooltip)
    assert list(menu.rows("Needs you (1)")) == ["my__api asks a question · Which one do you want?"]
    menu.choose("my__api (4) · Asked a question", "last", "Delete")
    world.wait_note(last, status="deleted")
    menu.choose("my__api (3) · Asked a question", label, "Mark done")
    world.wait_note(twins[1], status="done")
    wait_for(lambda: "my__api (2) · Asked a question" in menu.rows())
    # Send from the tray passes no guard that Send from the window would not.
    menu.choose("Send next to my__api")
    world.wait_note(twins[0], status="armed", hold="question")

    menu.choose("Pause all")
    world.wait_note(twins[0], hold="paused")
    wait_for(lambda: menu.tooltip().endswith("paused"), menu.tooltip)
    menu.choose("Resume all")
    world.wait_note(twins[0], hold="question")

    menu.choose("Mute alerts")
    wait_for(lambda: "Unmute alerts" in menu.rows() and world.state()["settings"]["mute"])

    world.api("/api/settings", {"key": "language", "value": "tr"}, "PATCH")
    menu.choose("Hızlı not")
    desktop.wait_focused("Hızlı not")
    menu.choose("Ayarlar")
    desktop.wait_focused("thenq$")
    # This desktop has no notification service, which is no fault.
    assert world.state()["problems"] == []
    assert (world.home / "backend.log").read_text() == ""


def add_idea(world, text):
    return world.api("/api/notes", {"text": text, "session": None})["id"]


def test_a_click_that_arrives_after_the_menu_changed_acts_on_the_item_that_was_shown(world):
    desktop = Desktop(world)
    world.serve("start", "--here")
    menu = TrayMenu(desktop)
    first, second, third = (add_idea(world, text) for text in ("first", "second", "third"))
    done = {text: menu.find("Ideabox (3)", text, "Mark done") for text in ("first", "second", "third")}
    pause = menu.find("Pause all")

    # Each click uses an id from before the change: the host has not read the new menu yet.
    world.api(f"/api/notes/{first}/move", {"position": 9})
    wait_for(lambda: list(menu.rows("Ideabox (3)"))[2:] == ["second", "third", "first"])
    menu.click(done["first"])
    world.wait_note(first, status="done")

    menu.find("Ideabox (2)")
    with pytest.raises(Exception, match="does not refer to a menu item"):
        menu.click(done["first"])
    menu.click(done["third"])
    world.wait_note(third, status="done")

    world.api("/api/settings", {"key": "language", "value": "tr"}, "PATCH")
    menu.find("Ayarlar")
    menu.click(pause)
    wait_for(lambda: world.state()["paused"])
    assert world.note(second)["status"] == "queued"
    assert (world.home / "backend.log").read_text() == ""


def test_an_open_menu_keeps_its_rows_until_it_closes(world):
    desktop = Desktop(world)
    world.serve("start", "--here")
    menu = TrayMenu(desktop)
    menu.find("Ideabox")
    shown = desktop.open_tray_menu()

    pane = world.stand_in("api")
    pane.wait_state("idle")
    pane.add("later")
    wait_for(lambda: menu.tooltip() == "thenq · 1 note waiting", menu.tooltip)
    assert desktop.menu() == shown
    # Open thenq, Quick note, Ideabox, Pause all. In the new menu, the fourth row is the session's.
    desktop.keys("Home", "Down", "Down", "Down", "Return")
    wait_for(lambda: world.state()["paused"])
    menu.find("api (1)")
    menu.find("Resume all")
    assert (world.home / "backend.log").read_text() == ""


def test_with_no_session_bus_a_plain_click_opens_the_window(world):
    desktop = Desktop(world, bus=False)
    world.serve("start", "--here")
    icon = desktop.tray_icon()
    desktop.click(icon["X"] + icon["WIDTH"] // 2, icon["Y"] + icon["HEIGHT"] // 2)
    desktop.wait_focused()
