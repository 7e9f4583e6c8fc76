"""From the start of a hook call until the tab in Chromium has the new state."""

import time
from functools import partial

from bench.figures import Row, interleaved, ms, percentile
from bench.hook import floor_server
from bench.scenes import CROWD, REST_SECONDS, allowed, among, scene
from harness import browser

TURNS = 100
P50_SECONDS, P99_SECONDS = 0.03, 0.1
WATCH = """(tab, state) => {
    window.changed = new Promise((resolve) => new MutationObserver((_, observer) => {
        if (tab.dataset.state !== state) return;
        resolve(Date.now() / 1000);
        observer.disconnect();
    }).observe(tab, {attributeFilter: ["data-state"]}));
}"""
CHANGED = "Promise.race([changed, new Promise((_, fail) => setTimeout(fail, 30000, 'The state did not come'))])"


def seconds_until(tab, puppet, order, state):
    tab.evaluate(WATCH, state)
    time.sleep(REST_SECONDS)
    began, _ = puppet.order(order)
    # Asking the browser at once would compete with what is measured.
    time.sleep(REST_SECONDS)
    return tab.page.evaluate(CHANGED) - began


def turn(tab, puppet):
    return seconds_until(tab, puppet, "prompt", "busy"), seconds_until(tab, puppet, "stop", "idle")


def rows():
    for sessions in (1, CROWD):
        with (
            scene(sessions) as (world, [puppet, *_]),
            floor_server(world.home / "floor") as path,
            browser.launch() as chromium,
            browser.Window(chromium, world, routable=False) as window,
        ):
            tab = window.show(puppet.pane)
            takers = {"turn": partial(turn, tab, puppet), "floor": partial(puppet.seconds, "post", path)}
            taken = interleaved(TURNS, takers)
        samples = [seconds for both in taken["turn"] for seconds in both]
        limits = {50: allowed(P50_SECONDS, sessions), 99: allowed(P99_SECONDS, sessions)}
        yield Row(
            f"Hook call to the new state in the page{among(sessions)}",
            ", ".join(f"p{rank} {ms(percentile(samples, rank))}" for rank in limits),
            "`curl`: " + ", ".join(ms(percentile(taken["floor"], rank)) for rank in limits),
            ", ".join(f"{limit * 1000:.0f} ms" for limit in limits.values()),
            all(percentile(samples, rank) <= limit for rank, limit in limits.items()),
        )
