"""The real tray icon and the real window, driven with the pointer and the keyboard."""

import shlex
import signal
from contextlib import closing
from pathlib import Path

import psutil
import pytest
from PIL import Image

from harness.desktop import Desktop
from harness.puppet import call
from harness.waiting import wait_for
from harness.world import THENQ, is_alive
from thenq.desktop.window import process
from thenq.desktop.window.messages import Setup

OPEN, QUIT = 0, -1


def texts(world):
    return [note["text"] for note in world.state()["notes"]]


def add_note(desktop, text):
    desktop.type(text)
    desktop.keys("Return")
    wait_for(lambda: text in texts(desktop.world), lambda: f"{text!r} in {texts(desktop.world)}")


def wait_ended(processes):
    def running():
        return [each for each in processes if is_alive(each.pid)]

    wait_for(lambda: not running(), lambda: f"the end of {running()}")


@pytest.mark.hazard("pywebview and tray loops collide")
def test_a_note_and_a_screenshot_from_the_tray(world):
    desktop = Desktop(world)
    app = world.serve("start", "--here")
    desktop.tray_icon()
    assert not desktop.windows()

    desktop.choose_from_tray(OPEN)
    window = desktop.wait_focused()
    desktop.wait_painted(window)
    add_note(desktop, "Typed with no click first")

    picture = Image.radial_gradient("L").convert("RGB")
    desktop.type("Look at this")
    desktop.copy(picture)
    desktop.keys("ctrl+v")
    saved = wait_for(lambda: list((world.data / "images").glob("*.png")), "the saved image")
    desktop.keys("Return")
    text = wait_for(lambda: texts(world)[1:], "the note with the image")[0]
    assert text == f"Look at this\n'{saved[0]}'"
    with Image.open(Path(shlex.split(text)[-1])) as image:
        assert (image.format, image.convert("RGB").tobytes()) == ("PNG", picture.tobytes())

    desktop.copy("Pasted text, grüße 日本語")
    desktop.keys("ctrl+v")
    desktop.keys("Return")
    assert wait_for(lambda: texts(world)[2:], "the pasted text") == ["Pasted text, grüße 日本語"]

    # Closing only hides. Each way of coming back gives the note box the focus.
    desktop.run("wmctrl", "-ic", window)
    desktop.wait_gone()
    world.thenq("toggle")
    assert desktop.wait_focused() == window
    add_note(desktop, "After toggle")
    world.thenq("toggle")
    desktop.wait_gone()
    world.thenq("show")
    desktop.wait_focused()
    desktop.run("xdotool", "windowminimize", window)
    desktop.wait_gone()
    world.thenq()
    assert desktop.wait_focused() == window
    add_note(desktop, "After a second thenq")

    # Typing reaches the box, also when the focus was left on a note.
    desktop.keys("Down")
    world.thenq("toggle")
    desktop.wait_gone()
    world.thenq("show")
    desktop.wait_focused()
    add_note(desktop, "1234")

    children = psutil.Process(app.pid).children(recursive=True)
    desktop.choose_from_tray(QUIT)
    assert app.wait(30) == 0
    wait_ended(children)
    assert (world.home / "backend.log").read_text() == ""


@pytest.mark.hazard("pywebview and tray loops collide")
def test_the_window_needs_no_tray_host_and_comes_back_after_a_crash(world):
    desktop = Desktop(world, tray=False)
    app = world.spawn(THENQ)
    desktop.wait_painted(desktop.wait_focused())
    for _ in range(20):
        call(world, "/control/toggle")
        desktop.wait_gone()
        call(world, "/control/toggle")
        desktop.wait_focused()
    add_note(desktop, "With no tray")

    children = psutil.Process(app.pid).children(recursive=True)
    next(each for each in children if each.name().startswith("WebKitWebProc")).kill()
    wait_ended(children)
    desktop.start_tray()
    desktop.choose_from_tray(OPEN)
    desktop.wait_painted(desktop.wait_focused())
    add_note(desktop, "After the page crashed")

    children = psutil.Process(app.pid).children(recursive=True)
    app.kill()
    wait_ended(children)


@pytest.mark.parametrize(("bus", "stop"), [(False, signal.SIGINT), (True, signal.SIGTERM), (True, "quit")])
def test_the_tray_stops_in_good_order(world, bus, stop):
    desktop = Desktop(world, bus=bus)
    app = world.serve("start", "--here")
    desktop.open_tray_menu()
    if stop == "quit":
        world.thenq("quit")
    else:
        app.send_signal(stop)
    assert app.wait(30) == 0
    assert not (world.data / "run/app.sock").exists()


def test_the_process_of_a_window_ends_only_once_it_is_hidden(world, monkeypatch):
    desktop = Desktop(world, tray=False)
    world.serve()
    for name, value in world.env.items():
        monkeypatch.setenv(name, value)
    monkeypatch.setattr(process, "_WARM_SECONDS", 0.01)
    with closing(process.WindowProcess(Setup("main", world.url, False, "auto"))) as window:
        window.request("show")
        desktop.wait_painted(shown := desktop.wait_focused())
        add_note(desktop, "Still here")
        child = psutil.Process(int(desktop.run("xdotool", "getwindowpid", shown)))
        window.hide()
        wait_ended([child])
