"""Photograph the page on the real backend, with scripted agents.

sh tests/isolate.sh python tests/screenshots.py            writes docs/images/window.png
sh tests/isolate.sh python tests/screenshots.py FOLDER     writes each page with 0, 5 and 30 sessions, to look over
"""

import sys
from datetime import UTC, datetime, timedelta
from pathlib import Path

from playwright.sync_api import expect

from harness import browser
from harness.world import World

IMAGES = Path(__file__).resolve().parent.parent / "docs/images"
PAGES = ("Settings", "Decision log", "Connections", "invoice", "Keyboard shortcuts")
ODD_NAMES = ("a very long session name that goes on well past the edge of the list", "إصلاح صفحة الدفع", "תיקון באגים")
SIZES = {"usual": (860, 560), "narrow": (420, 620), "wide": (1200, 760)}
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


def survey(window, folder, name):
    for size in ("narrow", "wide"):
        for theme in ("light", "dark"):
            photograph(window, Path(folder) / f"{name}-{size}-{theme}.png", size, theme)


def survey_everything(world, window, folder):
    survey(window, folder, "session")
    for words in PAGES:
        window.pick(words)
        expect(window.page.locator(".setting, .entry, .check-row, .help").first).to_be_visible()
        survey(window, folder, words.split()[0].lower())
        window.press("Escape")
    for index, name in enumerate([*ODD_NAMES, *(f"service-{number}" for number in range(21))]):
        world.stand_in(name, project=f"more/{index}/{name}")
    world.stand_in("last", "[[bash make release]]").prompt("Release it")
    expect(window.page.get_by_role("tab")).to_have_count(31)
    window.press("ControlOrMeta+8")
    survey(window, folder, "thirty")
    window.press("ControlOrMeta+p")
    survey(window, folder, "picker")


def main(folder=None):
    with World() as world, browser.launch() as chromium:
        world.serve()
        with browser.Window(chromium, world, device_scale_factor=1 if folder else 2) as window:
            if folder:
                expect(window.button("Install hooks")).to_be_visible()
                survey(window, folder, "first-run")
            world.install_hooks()
            shown = set_scene(world)
            # A few minutes on, as when one comes back to the window.
            window.page.clock.set_fixed_time(datetime.now(UTC) + timedelta(minutes=4))
            window.page.reload()
            expect(window.tab("search spike")).to_contain_text("Closed")
            window.show(shown)
            window.page.get_by_role("button", name="History").click()
            expect(window.history).to_have_count(1)
            window.box.focus()
            if folder:
                survey_everything(world, window, folder)
            else:
                photograph(window, IMAGES / "window.png")


if __name__ == "__main__":
    main(*sys.argv[1:])
