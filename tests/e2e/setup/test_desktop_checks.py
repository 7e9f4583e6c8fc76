"""What doctor says of the tray, the hotkey and notifications, and what the app says by itself."""

import shlex
import signal
import subprocess

from harness.desktop import Desktop
from harness.notifications import Notifications
from harness.waiting import wait_for

NAMES = ("desktop", "tray", "hotkey", "notifications")


def doctor(world):
    """It must exit 0, whatever the desktop lacks."""
    return {
        each["name"]: f"{each['status']}: {each['detail']}" for each in world.json("doctor") if each["name"] in NAMES
    }


def configure(world, settings):
    world.config.parent.mkdir(parents=True, exist_ok=True)
    world.config.write_text(settings)


def as_wayland(world):
    """No compositor runs, so the windows are drawn through X11, as under XWayland."""
    world.env |= {"WAYLAND_DISPLAY": "wayland-test", "GDK_BACKEND": "x11"}


def test_without_a_display(world):
    [(name, verdict)] = doctor(world).items()
    assert name == "desktop" and "no display" in verdict and "`thenq url`" in verdict


def test_each_missing_part_is_named_until_it_is_there(world):
    desktop = Desktop(world, tray=False)
    (world.home / ".Xauthority").touch()
    bare = doctor(world)
    assert bare["tray"].startswith("warning") and "AppIndicator extension" in bare["tray"]
    assert bare["notifications"].startswith("warning") and "no notification service" in bare["notifications"]
    assert bare["hotkey"].startswith("ok: No hotkey is set")

    desktop.start_tray()
    Notifications(world)
    assert all(verdict.startswith("ok") for verdict in doctor(world).values())
    as_wayland(world)
    assert doctor(world)["tray"] == bare["tray"]
    desktop.start_indicator_host()
    assert doctor(world)["tray"].startswith("ok")

    (world.home / "gi.py").write_text("def require_version(name, _):\n    if name != 'Gtk':\n        raise ValueError")
    world.env["PYTHONPATH"] = str(world.home)
    assert "AppIndicator is not installed" in (verdict := doctor(world)["tray"]) and "apt-get install" in verdict


def test_a_service_that_the_bus_would_start_counts_and_is_not_started(world):
    (folder := world.home / ".local/share/dbus-1/services").mkdir(parents=True)
    service = f"[D-BUS Service]\nName=org.freedesktop.Notifications\nExec=/bin/touch {world.home}/started\n"
    (folder / "org.freedesktop.Notifications.service").write_text(service)
    Desktop(world, tray=False)
    assert doctor(world)["notifications"].startswith("ok") and not (world.home / "started").exists()


def test_a_hung_or_missing_desktop_does_not_hold_doctor_up(world):
    desktop = Desktop(world)
    for server in (desktop.bus, desktop.x_server):
        server.send_signal(signal.SIGSTOP)
    hung = doctor(world)
    assert hung["tray"].startswith("warning") and "session bus does not answer" in hung["notifications"]
    for server in (desktop.bus, desktop.x_server):
        server.kill()
        server.wait()
    assert doctor(world) == hung
    del world.env["DBUS_SESSION_BUS_ADDRESS"]
    assert doctor(world) == hung
    configure(world, "notify = false")
    assert doctor(world)["notifications"].startswith("ok: Notifications are turned off")


def test_the_hotkey_is_reported_as_the_running_app_has_it(world):
    Desktop(world)
    configure(world, 'hotkey = "alt+tab"')
    assert doctor(world)["hotkey"].startswith("warning: alt+tab does nothing until")
    world.serve("start", "--here")
    wait_for(lambda: "Another program has it" in doctor(world)["hotkey"])
    world.thenq("config", "set", "hotkey", "ctrl+alt+n")
    wait_for(lambda: doctor(world)["hotkey"] == "ok: ctrl+alt+n opens the quick-note box.")
    world.kill_backend()
    world.serve()
    assert doctor(world)["hotkey"].startswith("warning: ctrl+alt+n does nothing until")


def test_wayland_with_no_tray_says_once_what_to_do(world):
    desktop = Desktop(world, tray=False)
    notifications = Notifications(world)
    as_wayland(world)
    configure(world, 'hotkey = "ctrl+alt+n"')
    world.serve("start", "--here")
    advice = notifications.wait("The hotkey needs one more step")["body"]
    assert doctor(world)["hotkey"] == f"warning: {advice}"
    subprocess.run(shlex.split(advice.split("`")[1]), env=world.env, check=True)
    desktop.wait_focused("Quick note")

    hint = notifications.wait("thenq runs without a tray icon")
    assert "AppIndicator extension" in hint["body"] and "`thenq quit`" in hint["body"]
    notifications.click(hint)
    desktop.wait_focused("thenq$")

    world.thenq("quit")
    world.serve("start", "--here")
    world.stand_in("api").prompt("[[say Which region?]]")
    notifications.wait("api asks a question")
    assert len(notifications.shown()) == 3 and world.state()["problems"] == []


def test_without_notifications_the_window_says_it(world):
    desktop = Desktop(world, tray=False)
    world.serve("start", "--here")
    [problem] = wait_for(lambda: world.state()["problems"], "the hint")
    assert "shows no tray icons" in problem and not desktop.windows()
    assert (world.home / "backend.log").read_text() == f"{problem}\n"
