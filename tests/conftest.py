import pytest
from hypothesis import settings

from harness import isolation
from harness.world import World
from thenq.services.app import App

isolation.require()
settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=150)
settings.register_profile("long", derandomize=False, deadline=None, database=None, max_examples=4000)
settings.load_profile("seeded")


@pytest.fixture
def world():
    """A throwaway home with nothing running in it."""
    with World() as made:
        yield made


@pytest.fixture
def served(world):
    """A throwaway home with the hooks installed and the backend running."""
    world.install_hooks()
    world.serve()
    return world


@pytest.fixture
def app(world, monkeypatch):
    """The services in the test's own process, on a throwaway home."""
    monkeypatch.setenv("HOME", str(world.home))
    made = App()
    yield made
    made.database.close()
