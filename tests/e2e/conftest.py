import pytest

from harness import browser
from harness.world import World


@pytest.fixture(scope="module")
def chromium():
    with browser.launch() as launched:
        yield launched


@pytest.fixture(scope="module")
def shared():
    """One backend for a module. Each test keeps to agents of its own name."""
    with World() as world:
        world.install_hooks()
        world.serve()
        yield world


@pytest.fixture
def window(chromium, shared):
    with browser.Window(chromium, shared) as opened:
        yield opened


@pytest.fixture
def agent(request, shared, window):
    """A free stand-in, named after the test, with its tab selected."""
    pane = shared.stand_in(request.node.originalname.removeprefix("test_")[:40])
    pane.wait_state("idle")
    window.show(pane)
    return pane


@pytest.fixture
def fresh_window(chromium, served):
    """On a backend of its own, for a first run or a test that kills it."""
    with browser.Window(chromium, served) as opened:
        yield opened
