import itertools
import json

import pytest

from harness.puppet import SLEEP, Puppet
from harness.world import World

_numbers = itertools.count()


@pytest.fixture(scope="package")
def shared():
    """One backend for all of these tests, with no window open."""
    with World() as world:
        world.config.parent.mkdir(parents=True)
        preset = f'[presets.puppet]\ncommand = "sh"\nargs = {json.dumps(["-c", SLEEP, "sh"])}\nagent = "claude"\n'
        world.config.write_text(f'max_auto_advance = 99\ndefault_preset = "puppet"\n{preset}')
        # It keeps the tmux server from ending between two tests.
        world.open_pane(SLEEP, ".")
        world.serve()
        yield world


@pytest.fixture
def puppets(shared):
    """Makes puppets, each in a folder of its own."""
    made = []

    def make(command=SLEEP, server="default", home=None):
        pane = shared.open_pane(command, f"puppet-{next(_numbers)}", server)
        made.append(Puppet(shared, int(pane.tmux("display", "-p", "-t", pane.id, "#{pane_pid}")), home))
        made[-1].pane = pane
        return made[-1].announce()

    yield make
    for puppet in made:
        puppet.close()


@pytest.fixture
def agent(puppets):
    return puppets()
