"""The terminal and the editor in the real window, with real key presses."""

from harness.desktop import Desktop
from harness.waiting import wait_for


def test_the_terminal_and_the_editor_take_keys(world):
    desktop = Desktop(world, tray=False)
    world.install_hooks()
    world.serve("start", "--here")
    agent = world.stand_in()
    session_id = agent.session_id
    (file := agent.cwd / "plan.txt").write_text("the end\n")
    views = [{"id": 0, "view": "agent"}, {"id": 1, "view": "code", "path": file.name}, {"id": 2, "view": "queue"}]
    layout = {"open": True, "panes": views, "shares": [1, 1], "focused": 0, "changedAt": 0}
    world.api(f"/api/memory/layout-{session_id}", layout, "PUT")
    world.thenq("show")
    window = desktop.wait_focused()
    desktop.wait_painted(window)
    desktop.keys("ctrl+Tab")
    wait_for(lambda: "thenq-view" in agent.tmux("list-clients"), "the terminal to attach", 60)

    desktop.type("Typed in WebKit? ")
    desktop.copy("grüße 日本語")
    desktop.keys("ctrl+shift+v")
    agent.wait_screen(r"Typed in WebKit\? grüße 日本語")
    desktop.keys("Return")
    wait_for(lambda: agent.prompts() == ["Typed in WebKit? grüße 日本語"], agent.screen)

    desktop.keys("ctrl+shift+bracketright")
    desktop.type("Before ")
    desktop.keys("ctrl+shift+s")
    wait_for(lambda: file.read_text() == "Before the end\n", file.read_text)

    # Elsewhere in the window, Esc leads to hiding it.
    agent.wait_state("idle")
    desktop.keys("ctrl+shift+bracketleft")
    desktop.type("[[slow 60]]")
    desktop.keys("Return")
    agent.wait_state("busy")
    desktop.keys("Escape")
    agent.wait_state("interrupted")
    assert desktop.windows() == [window]
