"""A remote's sessions and plans in the tray, in notifications and in a terminal, over a real sshd."""

import pytest

from harness.desktop import Desktop
from harness.notifications import Notifications
from harness.plan_run import PlanRun, use_stand_ins
from harness.remote import Box
from harness.tray_menu import TrayMenu
from harness.waiting import wait_for

OLD = "Out of reach · <1m old"


class Scene:
    def __init__(self, world, box):
        self.world, self.box, self.desktop = world, box, Desktop(world)
        self.notifications = Notifications(world)
        world.config.parent.mkdir(parents=True, exist_ok=True)
        self.hooked = world.home / "status-hook-ran"
        world.config.write_text(
            f'status_hook = "touch {self.hooked}"\nterminal_command = "xterm -T far -e sh -c {{cmd}}"\n'
        )

    def start(self):
        self.world.serve("start", "--here")
        self.menu = TrayMenu(self.desktop)

    def wait_tooltip(self, tooltip):
        wait_for(lambda: self.menu.tooltip() == tooltip, self.menu.tooltip)

    def mend(self):
        self.box.mend()
        self.world.api("/api/remotes/box/connect", {})
        self.box.wait_machine(state="online")

    def titles(self):
        return [each["title"] for each in self.notifications.shown()]


@pytest.fixture
def scene(world):
    with Box(world) as box:
        yield (made := Scene(world, box))
        assert (world.home / "backend.log").read_text() == ""
        assert not made.hooked.exists()


def test_a_need_is_told_once_through_cuts_and_restarts_and_not_to_who_looks(scene):
    world, box, desktop, notifications = scene.world, scene.box, scene.desktop, scene.notifications
    box.install_hooks()
    box.serve()
    api, web = box.stand_in("api"), box.stand_in("web", attached=False)
    scene.start()
    box.add()
    api.wait_state("idle"), web.wait_state("idle")

    api.prompt("[[bash echo '<b>x</b>']]")
    asked = notifications.wait("box:api asks for permission")
    assert asked["body"] == "Bash: echo '&lt;b&gt;x&lt;/b&gt;'"
    scene.wait_tooltip("thenq · box:api needs you")

    box.cut()
    scene.wait_tooltip("thenq · box is out of reach")
    web.prompt("[[say Which region?]]")
    web.wait_state("asking")
    scene.mend()
    assert notifications.wait("box:web asks a question")["body"] == "Which region?"
    api.keys("Enter")
    notifications.wait_closed(asked)

    world.thenq("quit")
    api.wait_state("idle")
    api.prompt("[[http 429 resets in 2h]]")
    scene.start()
    limit = notifications.wait("box:api hit a limit")
    notifications.click(limit)
    desktop.wait_focused()
    wait_for(lambda: not api.session()["moved"], "the window to show its tab")

    api.prompt("[[say Which key?]]")
    wait_for(lambda: (now := api.session())["question"] and not now["moved"], api.session)

    scene.menu.choose("box:web · Asked a question", "Open the terminal")
    terminal = desktop.wait_focused("far")
    wait_for(lambda: web.tmux("display", "-p", "#{session_attached}").strip() == "1", "the terminal to attach")
    desktop.type("[[http 500]]")
    desktop.keys("Return")
    web.wait_state("error")
    # A machine's alerts come in order, so this one proves that the two before it were passed over.
    box.stand_in("last").prompt("[[say Which port?]]")
    notifications.wait("box:last asks a question")
    assert len(scene.titles()) == 4, scene.titles()

    desktop.run("xdotool", "windowminimize", "--sync", terminal)
    world.api(f"/api/sessions/box:{web.session_id}/terminal", {})
    assert desktop.wait_focused("far") == terminal and desktop.windows("far") == [terminal]
    # One whose ssh has failed stays, to say why, and is of no more use.
    box.cut()
    box.wait_machine(state="offline")
    scene.mend()
    world.api(f"/api/sessions/box:{web.session_id}/terminal", {})
    wait_for(lambda: len(desktop.windows("far")) == 2, "a second terminal")


def test_the_tray_acts_on_a_remote_and_offers_only_what_can_work(scene):
    world, box, notifications = scene.world, scene.box, scene.notifications
    box.config.parent.mkdir(parents=True)
    box.config.write_text("max_auto_advance = 2\n")
    box.serve()
    api = box.stand_in("api")
    scene.start()
    box.add()
    there, menu = api.wait_state("idle")["id"], scene.menu
    session = f"box:{there}"
    one, two, *_ = (box.api("/api/notes", {"text": text, "session": there})["id"] for text in ("one", "two", "3", "4"))
    scene.wait_tooltip("thenq · 4 notes waiting")
    menu.choose("Send next to box:api")
    box.wait_note(one, status="done")
    menu.choose("Pause all")
    box.wait_note(two, hold="paused")
    menu.choose("Resume all")
    box.wait_note(two, hold="auto_off")

    box.cut()
    scene.wait_tooltip("thenq · 3 notes waiting · box is out of reach")
    kept, dropped = (world.api("/api/notes", {"text": text, "session": session})["id"] for text in ("kept", "dropped"))
    menu.choose(f"box:api (5) · {OLD}", "dropped", "Delete")
    world.wait_note(dropped, status="deleted")
    menu.find(tab := f"box:api (4) · {OLD}")
    assert list(menu.rows(tab)) == ["New note…", "Show in the window", "two", "3", "4", "kept"]
    assert not menu.rows(tab, "two") and "Send next to box:api" not in menu.rows()
    scene.mend()
    wait_for(lambda: kept in [note["id"] for note in box.state()["notes"]], box.state)
    menu.choose("box:api (4)", "kept", "Delete")
    box.wait_note(kept, status="deleted")

    for text in "567":
        world.api("/api/notes", {"text": text, "session": session})
    world.api(f"/api/sessions/{session}/auto", {"on": True})
    notifications.click(notifications.wait("box:api: the queue has stopped"), "Let Auto go on")
    wait_for(lambda: len(scene.titles()) == 2, scene.titles)
    label = "box:api: the queue has stopped · The cap on notes in a row is reached: Auto's, o…"
    menu.choose("Needs you (1)", label, "Let Auto go on")
    assert notifications.wait("box:api: the run has ended")["body"] == "Done: 2. Failed: 0. Still open: 0."


def test_a_plan_is_told_of_and_stands_in_the_tray(scene):
    box, notifications = scene.box, scene.notifications
    use_stand_ins(box, settings="verify_retries = 0")
    box.serve()
    scene.start()
    box.add()
    text = "# Cart\n\n1. [ ] Bad [[write bad 1]]\n2. [ ] Two [[write b.txt 2]]\n"
    plan = PlanRun(box, text).start("--verify", "! test -e bad")
    assert notifications.wait("The plan needs you: box:Cart")["body"] == "0 of 2 landed · 1 waiting for you\nplan/PLAN"
    scene.wait_tooltip("thenq · box:Cart needs you · 1 note waiting")

    box.cut()
    scene.menu.find("Needs you (1)", f"The plan needs you: box:Cart · {OLD}")
    box.thenq("plan", "skip", plan.item(1)["note"])
    plan.wait("skipped", "landed")
    scene.mend()
    done = notifications.wait("The plan is done: box:Cart")
    scene.wait_tooltip("thenq")
    assert len(scene.titles()) == 2
    scene.world.thenq("remote", "remove", "box")
    notifications.wait_closed(done)
