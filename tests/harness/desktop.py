"""A real X11 desktop for a world: Xvfb, a session bus, a window manager and a tray."""

import io
import itertools
import os
import subprocess
import sys
from pathlib import Path

from PIL import ImageGrab

from harness.waiting import wait_for

SCREEN = (1100, 760)
PANEL_HEIGHT = 30
QUIET = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}


class Desktop:
    """Whatever the world starts from now on appears here. It all ends with the world."""

    def __init__(self, world, *, tray=True, bus=True):
        self.world = world
        world.env |= {"DISPLAY": self._start_x(), "NO_AT_BRIDGE": "1"}
        # With no address at all, GLib would start a bus of its own.
        socket = world.home / "run/bus"
        world.env["DBUS_SESSION_BUS_ADDRESS"] = address = f"unix:path={socket}"
        if bus:
            # It would look for services in the account's home, whatever HOME says.
            env = world.env | {"XDG_DATA_HOME": str(world.data.parent)}
            self.bus = world.spawn(["dbus-daemon", "--session", "--nofork", f"--address={address}"], env=env, **QUIET)
            wait_for(socket.exists, "the session bus")
        managing = world.home / "run/openbox-started"
        world.spawn(["openbox", "--sm-disable", "--startup", f"touch {managing}"], **QUIET)
        wait_for(managing.exists, "the window manager")
        if tray:
            self.start_tray()

    def _start_x(self):
        reader, writer = os.pipe()
        size = "{}x{}x24".format(*SCREEN)
        # Its socket is only in the network namespace, so no other X server on the machine is in the way.
        options = ("-displayfd", str(writer), "-nolisten", "tcp", "-nolisten", "unix", "-noreset")
        self.x_server = self.world.spawn(["Xvfb", *options, "-screen", "0", size], pass_fds=[writer], **QUIET)
        os.close(writer)
        with os.fdopen(reader) as announced:
            return f":{int(announced.readline())}"

    def start_tray(self):
        place = ("--edge", "top", "--align", "right", "--widthtype", "pixel", "--width", "200")
        self.world.spawn(["trayer", *place, "--height", str(PANEL_HEIGHT)], **QUIET)
        wait_for(lambda: self._visible("--class", "trayer"), "the tray")

    def start_indicator_host(self):
        program = [sys.executable, str(Path(__file__).with_name("indicator_host.py"))]
        assert self.world.spawn(program, stdout=subprocess.PIPE).stdout.readline() == b"ready\n"

    def run(self, *command):
        return subprocess.run(command, env=self.world.env, capture_output=True, text=True, timeout=60).stdout.strip()

    # Windows

    def _visible(self, *search):
        return self.run("xdotool", "search", "--onlyvisible", *search).split()

    def geometry(self, window):
        """X, Y, WIDTH and HEIGHT."""
        lines = self.run("xdotool", "getwindowgeometry", "--shell", window).splitlines()
        return {name: int(value) for name, value in (line.split("=") for line in lines)}

    def windows(self, title="thenq"):
        """The framed windows with this in their title that are on the screen."""
        managed = {str(int(line.split()[0], 16)) for line in self.run("wmctrl", "-l").splitlines()}
        return [window for window in self._visible("--name", title) if window in managed]

    def wait_focused(self, title="thenq"):
        def focused():
            active = self.run("xdotool", "getactivewindow")
            return active in self.windows(title) and active

        return wait_for(focused, lambda: f"{title} to have the focus, among:\n{self.run('wmctrl', '-l')}", 60)

    def wait_gone(self, title="thenq"):
        wait_for(lambda: not self.windows(title), f"{title} to leave the screen")

    def wait_painted(self, window):
        """Until the page has drawn text. A web view starts as one flat colour."""
        box = self.geometry(window)
        inside = (box["X"] + 10, box["Y"] + 10, box["X"] + box["WIDTH"] - 10, box["Y"] + box["HEIGHT"] - 50)
        wait_for(lambda: self.screenshot().crop(inside).getcolors(64) is None, "the page to be drawn", 60)

    def screenshot(self):
        return ImageGrab.grab(xdisplay=self.world.env["DISPLAY"])

    # The tray

    def _our_unframed(self):
        """Tray icons and menus."""
        framed = self.windows(".*")
        found = {window: self.geometry(window) for window in self._visible("--class", "thenq") if window not in framed}
        return {window: box for window, box in found.items() if box}

    def tray_icon(self):
        """Once it is drawn. A tray docks it one pixel wide, and makes room for it later."""

        def docked():
            icons = (box for box in self._our_unframed().values() if 10 < box["HEIGHT"] <= PANEL_HEIGHT)
            return next((box for box in icons if box["X"] > SCREEN[0] - 200 and self._is_drawn(box)), None)

        return wait_for(docked, "the tray icon", 60)

    def _is_drawn(self, box):
        area = (box["X"], box["Y"], box["X"] + box["WIDTH"], box["Y"] + box["HEIGHT"])
        return box["WIDTH"] > 10 and self.screenshot().crop(area).getcolors(8) is None

    def menu(self):
        return next((box for box in self._our_unframed().values() if box["HEIGHT"] > PANEL_HEIGHT), None)

    def open_tray_menu(self):
        icon = self.tray_icon()
        self.click(icon["X"] + icon["WIDTH"] // 2, icon["Y"] + icon["HEIGHT"] // 2, button=3)
        return wait_for(self.menu, "the tray menu")

    def choose_from_tray(self, row):
        """Row 0 is the first, and -1 the last."""
        self.open_tray_menu()
        self.keys(*(["Home"] + ["Down"] * row if row >= 0 else ["End"] + ["Up"] * (-row - 1)), "Return")

    # Input

    def click(self, x, y, button=1):
        self.run("xdotool", "mousemove", str(x), str(y), "click", str(button))

    def keys(self, *keys):
        self.run("xdotool", "key", *keys)

    def type(self, text):
        self.run("xdotool", "type", "--", text)

    def drop(self, files, window):
        """Drag these from a stand-in file manager to the middle of the window."""
        program = [sys.executable, str(Path(__file__).with_name("drag_source.py")), *map(str, files)]
        source = self.world.spawn(program, **QUIET)
        start, end = self.geometry(self.wait_focused("drag source")), self.geometry(window)
        x, y = start["X"] + 20, start["Y"] + 20
        to_x, to_y = end["X"] + end["WIDTH"] // 2, end["Y"] + end["HEIGHT"] // 2
        self.run("xdotool", "mousemove", str(x), str(y), "mousedown", "1")
        steps = itertools.chain(range(1, 8), itertools.cycle([8, 9]))

        # One drag, with one release. A window says whether it accepts only in answer to a move of the pointer.
        def accepted():
            step = next(steps) / 8
            self.run("xdotool", "mousemove", str(int(x + (to_x - x) * step)), str(int(y + (to_y - y) * step)))
            return self.windows("drag source: accepted")

        wait_for(accepted, "the window to accept the drag")
        self.run("xdotool", "mouseup", "1")
        assert source.wait(30) == 0

    def copy(self, content):
        """Put text or a Pillow image on the clipboard."""
        if isinstance(content, str):
            target, data = "UTF8_STRING", content.encode()
        else:
            content.save(png := io.BytesIO(), "PNG")
            target, data = "image/png", png.getvalue()
        xclip = ["xclip", "-selection", "clipboard", "-target", target]
        with self.world.spawn([*xclip, "-quiet"], stdin=subprocess.PIPE, **QUIET).stdin as pipe:
            pipe.write(data)
        wait_for(
            lambda: subprocess.run([*xclip, "-out"], env=self.world.env, capture_output=True).stdout == data,
            "the clipboard",
        )
