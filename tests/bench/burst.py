"""50 MB of output in an embedded terminal.

A shell prints a file of coloured lines. Meanwhile a 10 ms timer in the page notes how late it fires, and the memory of
the page's renderer, the backend and the shells' tmux server is read ten times a second. A second, endless burst is
stopped with Ctrl+C.
"""

import random
import time

import psutil
from playwright.sync_api import expect

from bench.figures import Row
from harness import browser
from harness.workspace import Workspace
from harness.world import World

BYTES = 50_000_000
LONGEST_STALL_MS = 500
MOST_GROWTH_MB = 200
WATCH = """() => {
    window.stalls = [];
    let last = performance.now();
    setInterval(() => { const now = performance.now(); stalls.push(now - last - 10); last = now; }, 10);
}"""


def write_burst(path):
    chance = random.Random(0)
    with path.open("w") as file:
        while file.tell() < BYTES:
            file.write(
                f"\x1b[3{chance.randrange(1, 7)}m{chance.randbytes(8).hex()}\x1b[0m {chance.randbytes(30).hex()}\n"
            )


def megabytes(groups):
    return {name: sum(each.memory_info().rss for each in group) / 1e6 for name, group in groups.items()}


def rows():
    with World() as world, browser.launch() as chromium:
        world.serve()
        agent = world.stand_in()
        write_burst(agent.cwd / "burst")
        with browser.Window(chromium, world, routable=False, viewport={"width": 1280, "height": 800}) as window:
            window.show(agent)
            rows = Workspace(window, panes=1).show("shell").locator(".xterm-rows")
            expect(rows).to_contain_text(agent.cwd.name)
            descendants = psutil.Process().children(recursive=True)
            groups = {
                "page": [each for each in descendants if "--type=renderer" in " ".join(each.cmdline())],
                "backend": [psutil.Process(world.backend.pid)],
                "tmux": [psutil.Process(int(world.tmux("display", "-p", "#{pid}", server="thenq-shells")))],
            }
            samples = [megabytes(groups)]
            window.page.evaluate(WATCH)
            window.page.keyboard.type("cat burst; echo over$?\n")
            began = time.monotonic()
            while "over0" not in rows.inner_text():
                assert time.monotonic() - began < 300, "the burst does not end"
                samples.append(megabytes(groups))
                time.sleep(0.1)
            seconds, stalls = time.monotonic() - began, window.page.evaluate("stalls")

            window.page.keyboard.type("clear; while cat burst; do :; done\n")
            time.sleep(3)
            began = time.monotonic()
            window.press("Control+c")
            while agent.cwd.name not in rows.inner_text():
                assert time.monotonic() - began < 30, "Ctrl+C does not stop it"
            stopped_ms = (time.monotonic() - began) * 1000

        growth = {name: max(each[name] for each in samples) - samples[0][name] for name in groups}
        stall, grown = max(stalls), ", ".join(f"{name} {size:.0f} MB" for name, size in growth.items())
    shown = f"{seconds:.1f} s; Ctrl+C to the prompt {stopped_ms:.0f} ms"
    yield Row(f"{BYTES / 1e6:.0f} MB of output in an embedded terminal", shown)
    yield Row("… the page's longest stall", f"{stall:.0f} ms", "", f"{LONGEST_STALL_MS} ms", stall < LONGEST_STALL_MS)
    yield Row("… memory growth", grown, "", f"{MOST_GROWTH_MB} MB each", max(growth.values()) < MOST_GROWTH_MB)
