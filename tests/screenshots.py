"""Photograph the page on the real backend, with scripted agents.

sh tests/isolate.sh python tests/screenshots.py            writes docs/images/window.png
sh tests/isolate.sh python tests/screenshots.py FOLDER     writes every tab, in each theme and width, to look over
"""

import sys
from datetime import UTC, datetime, timedelta
from pathlib import Path

from playwright.sync_api import expect

from harness import browser
from harness.world import World

README_IMAGE = Path(__file__).resolve().parent.parent / "docs/images/window.png"
SIZES = {"usual": (860, 560), "narrow": (420, 620), "wide": (1440, 800)}
QUESTION = "Should I drop the old invoices table, or keep it for one more release?"


def park(world, pane, *texts, send=False):
    session = pane and pane.session_id
    return [world.api("/api/notes", {"text": text, "session": session, "send": send})["id"] for text in texts]


def set_scene(world):
    """Returns the agent that the README shows."""
    billing = world.stand_in(
        "billing",
        "[[say The totals now round per line. All 48 tests pass.]]",
        f"[[say The migration is ready. {QUESTION}]]",
        project="dev/billing",
    )
    web = world.stand_in("web", "[[slow 600]]", project="dev/web")
    infra = world.stand_in("infra", "[[bash terraform apply]]", project="dev/infra")
    world.stand_in("docs", project="dev/docs")
    spike = world.stand_in("search spike", project="dev/search")

    [first] = park(world, billing, "Fix the rounding of invoice totals", send=True)
    world.wait_note(first, status="done")
    billing.prompt("Move invoices to the new schema")
    billing.wait_state("asking")
    starred, *_ = park(
        world,
        billing,
        "Retry a failed charge once before emailing the customer",
        "Add a test for refunds in a second currency",
        "Update the changelog and open a pull request",
    )
    world.api(f"/api/notes/{starred}", {"starred": True}, method="PATCH")
    world.api(f"/api/sessions/{billing.session_id}/auto", {"on": True})

    [running] = park(world, web, "Make the checkout form work with a keyboard alone", send=True)
    world.wait_note(running, status="running")
    park(world, web, "Then check the contrast of the error messages", send=True)
    infra.prompt("Roll out the new queue workers")
    infra.wait_state("waiting")
    park(world, infra, "Alert when the queue is over five minutes behind")
    park(world, spike, "Compare trigram search with the current index")
    spike.prompt("exit")
    park(world, None, "A weekly digest of failed payments", "Try the new bundler on the admin pages")
    return billing


def photograph(window, path, size="usual", theme="light"):
    width, height = SIZES[size]
    window.page.set_viewport_size({"width": width, "height": height})
    window.page.emulate_media(color_scheme=theme)
    window.page.mouse.move(0, 0)
    window.page.screenshot(path=path, animations="disabled")


def main(folder=None):
    with World() as world, browser.launch() as chromium:
        world.install_hooks()
        world.serve()
        shown = set_scene(world)
        with browser.Window(chromium, world, device_scale_factor=1 if folder else 2) as window:
            # A few minutes on, as when one comes back to the window.
            window.page.clock.set_fixed_time(datetime.now(UTC) + timedelta(minutes=4))
            window.page.reload()
            expect(window.tab("search spike")).to_contain_text("Closed")
            window.show(shown)
            window.page.get_by_role("button", name="History").click()
            expect(window.history).to_have_count(1)
            window.box.focus()
            if folder is None:
                photograph(window, README_IMAGE)
                return
            for index, tab in enumerate(window.page.get_by_role("tab").all()):
                tab.click()
                for size in SIZES:
                    for theme in ("light", "dark"):
                        photograph(window, Path(folder) / f"{index}-{size}-{theme}.png", size, theme)


if __name__ == "__main__":
    main(*sys.argv[1:])
