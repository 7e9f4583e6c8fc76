"""The review in the real window, whose web view scrolls to whatever takes the focus."""

from pathlib import Path

from harness.desktop import Desktop
from harness.review import puppet_in_checkout, run_note
from harness.waiting import wait_for


def shows_added_line(desktop, point):
    red, green, blue = desktop.screenshot().getpixel(point)[:3]
    return green > max(red, blue) + 5


def test_a_click_into_a_scrolled_diff_leaves_it_where_it_is(world):
    desktop = Desktop(world, tray=False)
    world.install_hooks()
    world.serve("start", "--here")
    agent = puppet_in_checkout(world)
    run_note(agent, "Two files", lambda: [Path(agent.cwd, name).write_text(f"{name}\n" * 60) for name in "xy"])
    world.thenq("show")
    desktop.wait_painted(window := desktop.wait_focused())
    box = desktop.geometry(window)
    x, top = box["X"] + box["WIDTH"] * 2 // 3, box["Y"]

    desktop.keys("ctrl+g")
    wait_for(lambda: shows_added_line(desktop, (x, top + 400)), "the diff")
    # The next control lies below the diff.
    desktop.keys("Tab")
    wait_for(lambda: shows_added_line(desktop, (x, top + 100)), "the end of the diff")

    def column():
        return desktop.screenshot().crop((x + 50, top + 80, x + 51, top + 450)).tobytes()

    for y in (top + 300, top + 400):
        before = column()
        desktop.click(x, y)
        wait_for(lambda before=before: column() != before, "the cursor's line to be marked")
    desktop.type("cWhy?")
    desktop.keys("ctrl+Return")
    assert agent.submitted().endswith("```\n+y\n```\nWhy?")
