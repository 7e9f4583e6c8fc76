"""Machines that cannot show the window. The backend runs on all of them."""

import pytest

from harness.desktop import Desktop
from harness.waiting import wait_for
from harness.world import THENQ


@pytest.fixture
def browser(world):
    """A file that holds the address that the browser was opened with."""
    program = world.home / "browser"
    program.write_text('#!/bin/sh\necho "$1" >"$0.new" && mv "$0.new" "$0.opened"\n')
    program.chmod(0o755)
    world.env["BROWSER"] = str(program)
    return world.home / "browser.opened"


def start(world):
    with (world.home / "backend.log").open("w") as log:
        return world.spawn(THENQ, stdout=log, stderr=log)


def said(world):
    return (world.home / "backend.log").read_text().splitlines()


def hide_toolkit(world, missing):
    """A `gi` in front of the real one, as another Python or a machine without WebKitGTK would have."""
    folder = world.home / "site"
    folder.mkdir()
    source = {
        "bindings": "raise ImportError('built for another Python')",
        "libraries": "def require_version(name, version):\n    raise ValueError(name)",
        "slow": "import time\ntime.sleep(3)\ndef require_version(name, version):\n    raise ValueError(name)",
    }
    (folder / "gi.py").write_text(source[missing])
    world.env["PYTHONPATH"] = str(folder)


def test_no_display(world, browser):
    app = start(world)
    [line] = wait_for(lambda: said(world))
    assert "without a display" in line and "thenq url" in line
    assert world.state()["notes"] == []
    for command in (["show"], ["toggle"], []):
        refused = world.thenq(*command, check=False)
        assert refused.returncode == 1 and "without a display" in refused.stderr
    assert not browser.exists()
    world.thenq("quit")
    assert app.wait(30) == 0


@pytest.mark.parametrize(
    ("missing", "advice"), [("libraries", "install python3-gi gir1.2-webkit2-4.1"), ("bindings", "sh build/install.sh")]
)
def test_no_toolkit_opens_the_browser_and_says_once_what_to_install(world, browser, missing, advice):
    Desktop(world, tray=False, bus=False)
    hide_toolkit(world, missing)
    start(world)
    wait_for(browser.exists, "the browser")
    assert browser.read_text().strip() == world.url
    browser.unlink()
    world.thenq("show")
    assert browser.exists()
    [line] = said(world)
    assert "browser" in line and advice in line


def test_show_while_the_toolkit_is_still_loading(world, browser):
    Desktop(world, tray=False, bus=False)
    hide_toolkit(world, "slow")
    world.thenq("show")
    assert browser.exists()


def test_a_display_that_does_not_answer(world, browser):
    world.env["DISPLAY"] = ":4242"
    start(world)
    wait_for(browser.exists, "the browser")
    assert browser.read_text().strip() == world.url
    wait_for(lambda: any("display does not answer" in line for line in said(world)))
