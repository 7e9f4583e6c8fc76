"""Notifications on a real session bus, and sounds."""

import contextlib
import sqlite3
import wave

from harness.desktop import Desktop
from harness.notifications import Notifications
from harness.tray_menu import TrayMenu
from harness.waiting import wait_for


def test_a_need_is_told_once_and_a_click_opens_it(world):
    desktop = Desktop(world)
    notifications = Notifications(world)
    player, played = world.home / "bin/paplay", world.home / "played"
    player.parent.mkdir()
    player.write_text(f'#!/bin/sh\necho "$1" >>{played}\n')
    player.chmod(0o755)
    world.env["PATH"] = f"{player.parent}:{world.env['PATH']}"
    world.config.parent.mkdir(parents=True)
    world.config.write_text("sounds = true\nmax_auto_advance = 1\nauto_advance = true\n")
    world.install_hooks()
    world.serve("start", "--here")
    api = world.stand_in("api")
    session = api.wait_state("idle")["id"]

    api.prompt("[[bash echo '<b>x</b>' && ls]]")
    asked = notifications.wait("api asks for permission")
    assert (asked["app"], asked["body"]) == ("thenq", "Bash: echo '&lt;b&gt;x&lt;/b&gt;' &amp;&amp; ls")
    api.keys("Enter")
    notifications.wait_closed(asked)

    for text in ("one", "two"):
        world.api("/api/notes", {"text": text, "session": session})
    assert notifications.wait("api: the queue has stopped")["body"].startswith("The cap on notes in a row")
    wait_for(lambda: len(played.read_text().split()) == 2, played.read_text)
    sounds = []
    for path in played.read_text().split():
        with wave.open(path) as sound:
            sounds.append(sound.readframes(sound.getnframes()))
    assert all(sounds) and sounds[0] != sounds[1]

    # An alert is shown before that is stored, so a kill between the two rightly repeats it.
    with contextlib.closing(sqlite3.connect(world.data / "thenq.db")) as database:
        stored = "SELECT 1 FROM memory WHERE key = ? AND value LIKE '%stalled/%'", [f"alerted:{session}"]
        wait_for(lambda: database.execute(*stored).fetchall(), "the alert to be stored")
    world.kill_backend()
    world.serve("start", "--here")
    web = world.stand_in("web")
    web.prompt("[[say Which region?]]")
    question = notifications.wait("web asks a question")
    assert question["body"] == "Which region?" and web.session()["moved"]
    assert len(notifications.shown()) == 3
    notifications.click(question)
    desktop.wait_focused()
    wait_for(lambda: not web.session()["moved"], "the window to show its tab")

    # Alerts come in order, so the one for the tab that is not showing proves that the other was passed over.
    web.prompt("[[http 500]]")
    wait_for(lambda: (now := web.session())["failure"] and not now["moved"], web.session)
    api.prompt("[[http 429 resets in 2h]]")
    notifications.wait("api hit a limit")
    assert len(notifications.shown()) == 4
    assert (world.home / "backend.log").read_text() == ""


def test_a_stalled_queue_goes_on_from_the_notification_and_the_tray(world):
    desktop = Desktop(world)
    notifications = Notifications(world)
    world.config.parent.mkdir(parents=True)
    world.config.write_text("max_auto_advance = 1\nauto_advance = true\n")
    world.serve("start", "--here")
    session = world.stand_in("api").wait_state("idle")["id"]
    menu = TrayMenu(desktop)
    notes = [world.api("/api/notes", {"text": text, "session": session})["id"] for text in ("one", "two", "three")]

    stalled = notifications.wait("api: the queue has stopped")
    notifications.click(stalled, "Let Auto go on")
    world.wait_note(notes[1], status="done")

    wait_for(lambda: len(notifications.shown()) == 2, notifications.shown)
    last = world.api("/api/notes", {"text": "four", "session": session})["id"]
    wait_for(lambda: menu.tooltip() == "thenq · api needs you · 2 notes waiting", menu.tooltip)
    label = "api: the queue has stopped · The cap on notes in a row is reached: Auto's, o…"
    menu.choose("Needs you (1)", label, "Let Auto go on")
    world.wait_note(notes[2], status="done")
    world.thenq("delete", last)
    wait_for(lambda: menu.tooltip() == "thenq", menu.tooltip)


def test_one_notification_sums_up_a_pools_run(world):
    Desktop(world)
    notifications = Notifications(world)
    world.config.parent.mkdir(parents=True)
    world.config.write_text("notify_finished = true\n")
    world.install_hooks()
    world.serve("start", "--here")
    world.stand_in("api", project="shop")
    folder = world.stand_in("web", project="shop").cwd
    wait_for(lambda: [each["state"] for each in world.state()["sessions"]] == ["idle"] * 2, world.state)
    world.api("/api/pause", {"on": True})
    for each in world.state()["sessions"]:
        world.api(f"/api/sessions/{each['id']}/pool", {})
    for text in ("one [[slow 1]]", "two", "three", "four"):
        world.api("/api/notes", {"text": text, "pool": str(folder)})
    world.api("/api/pause", {"on": False})

    assert notifications.wait("shop: the run has ended")["body"] == "Done: 4. Failed: 0. Still open: 0."
    assert len(notifications.shown()) == 1
