"""The real window after a restart."""

import json

from PIL import Image

from harness.desktop import Desktop
from harness.waiting import wait_for

MAGENTA = (255, 0, 255)


def test_the_window_signs_in_and_goes_on_with_an_edit(world):
    desktop = Desktop(world, tray=False)
    Image.new("RGB", (60, 40), MAGENTA).save(picture := world.home / "a.png")
    note = world.thenq("add", "--target", "ideabox", f"{picture}\nold").stdout.strip()

    def show():
        world.serve("start", "--here")
        world.thenq("show")
        desktop.wait_focused()
        wait_for(lambda: MAGENTA in {color for _, color in desktop.screenshot().getcolors(1 << 20)}, "the thumbnail")

    show()
    desktop.keys("Down", "Return")
    world.wait_note(note, editing=True)
    desktop.type(" and new")
    wait_for(lambda: "old and new" in json.dumps(world.api("/api/memory")))
    world.thenq("quit")
    desktop.wait_gone()
    assert world.json("get", note)["editing"]

    show()
    world.wait_note(note, editing=True, edit_left=False)
    desktop.keys("Down", "Tab", "Return")
    world.wait_note(note, editing=False, text=f"{picture}\nold and new")
