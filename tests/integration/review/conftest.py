import pytest

from harness.review import make_checkout, puppet_in_checkout


@pytest.fixture
def checkout(shared, agent):
    """The folder of `agent`."""
    return make_checkout(shared, agent.cwd)


@pytest.fixture
def own_agent(served):
    """In a checkout, and on a backend of its own, for a test that kills that or changes its settings."""
    puppet = puppet_in_checkout(served)
    yield puppet
    puppet.close()
