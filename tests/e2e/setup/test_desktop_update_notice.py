"""A newer release, in the tray and as a notification."""

from harness.desktop import Desktop
from harness.notifications import Notifications
from harness.releases import Repository, from_git, write_metadata
from harness.tray_menu import TrayMenu
from harness.waiting import wait_for


def test_the_notice_leads_to_a_terminal_that_shows_the_command(world):
    repository = Repository(world)
    repository.tag("v90.0.0")
    world.env["PYTHONPATH"] = str(write_metadata(world.home / "site", from_git(repository.url)).parent)
    world.config.parent.mkdir(parents=True)
    world.config.write_text("""terminal_command = "sh -c '{cmd} >>$HOME/shown; true'"\n""")
    (shown := world.home / "shown").touch()
    desktop = Desktop(world)
    notifications = Notifications(world)
    world.serve("start", "--here")
    notification = notifications.wait("thenq 90.0.0 is available")
    menu = TrayMenu(desktop)
    menu.choose("Update to 90.0.0…")
    notifications.click(notification)
    wait_for(lambda: shown.read_text().count(f"git+{repository.url}@v90.0.0") == 2, shown.read_text)

    world.api("/api/settings", {"key": "check_updates", "value": False}, "PATCH")
    wait_for(lambda: "Quit" in (rows := menu.rows()) and "Update to 90.0.0…" not in rows)
