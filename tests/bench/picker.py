"""How soon the file picker answers a key, on 100,000 files.

A key's time runs from the browser's stamp on it to the end of the frame that paints its matches.
"""

import random
import time

from playwright.sync_api import expect

from bench.figures import Row, percentile
from harness import browser
from harness.projects import git, repository
from harness.workspace import Workspace
from harness.world import World

FILES, FOLDERS, LIMIT_MS = 100_000, 4000, 50
WORDS = """account api billing cache client common config core data event handler index internal legacy model network
order parser query render request router search server service session storage test user util view widget"""
NEEDLE = "services/billing/internal/storage/migrations/legacy/InvoiceRoundingPolicy.java"
# Whole words, initials, several words, letters that nearly every path has, and one that matches nothing.
FINDING = ("InvoiceRounding", "invrndpol", "billing policy", "migr/round")
OTHERS = ("test", "index.ts", "user session handler", "eeeeeeeeeeee", "srtenraeiots", "e r t s i n", "a/e/i/o/u", "zzz")
TIMING = """addEventListener("keydown", ({timeStamp}) => {
    window.painted = new Promise((resolve) => addEventListener("input", () => requestAnimationFrame(() => {
        const channel = new MessageChannel();
        channel.port1.onmessage = () => resolve(performance.now() - timeStamp);
        channel.port2.postMessage(null);
    }), {once: true}));
}, {capture: true})"""


def fill(world, root):
    chance, words, paths = random.Random(1), WORDS.split(), {NEEDLE, "totals.py"}
    folders = ["/".join(chance.choices(words, k=chance.randint(2, 7))) for _ in range(FOLDERS)]
    while len(paths) < FILES:
        name = "_".join(chance.choices(words, k=chance.randint(1, 3)))
        paths.add(f"{chance.choice(folders)}/{name}.{chance.choice(['ts', 'py', 'go', 'md'])}")
    for path in paths - {"totals.py"}:
        (root / path).parent.mkdir(parents=True, exist_ok=True)
        (root / path).touch()
    git(world, root, "add", ".")
    git(world, root, "-c", "gc.auto=0", "commit", "--quiet", "-m", "Fill")


def timed(page, key):
    page.keyboard.press(key)
    return page.evaluate("painted")


def rows():
    with World() as world, browser.launch() as chromium:
        fill(world, repository(world, "big"))
        world.install_hooks()
        world.serve()
        agent = world.stand_in("big")
        assert len(world.api(f"/api/sessions/{agent.session_id}/files")["paths"]) == FILES
        with browser.Window(chromium, world, routable=False) as window:
            page, times = window.page, []
            window.show(agent)
            Workspace(window, panes=1).show("code")
            began = time.monotonic()
            window.press("Control+Shift+O")
            page.get_by_role("option", name="totals.py").wait_for()
            opened = time.monotonic() - began
            page.evaluate(TIMING)
            for query in FINDING + OTHERS:
                typed = [timed(page, key) for key in query]
                if query in FINDING:
                    expect(page.get_by_role("option").first).to_contain_text("InvoiceRoundingPolicy")
                typed += [timed(page, "Backspace") for _ in query]
                times += typed
    spread = ", ".join(f"p{rank} {percentile(times, rank):.0f} ms" for rank in (50, 95))
    figure = f"{spread}, longest {max(times):.0f} ms; the list opens in {opened:.1f} s"
    yield Row(f"A key in the file picker, {FILES:,} files", figure, "", f"{LIMIT_MS} ms", max(times) <= LIMIT_MS)
