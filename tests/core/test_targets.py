"""What a path must not be taken for."""

import pytest

from thenq.core import targets
from thenq.core.errors import NotFoundError
from thenq.core.session import Session


def session(name, cwd, **fields):
    return Session(id=name, agent="a", agent_name="A", cwd=cwd, created_at=0, since=0, palette_color="", **fields)


def test_a_path_is_no_prefix_of_a_label():
    with pytest.raises(NotFoundError):
        targets.resolve(".", ["/elsewhere"], [session("a", "/home/.dotfiles")], {"a": ".dotfiles"})


def test_a_scripts_row_does_not_make_its_directory_ambiguous():
    agent, row = session("a", "/api"), session("b", "/api", report="running")
    assert targets.resolve(".", ["/api"], [row, agent], {"a": "api", "b": "ci/nightly"}) == agent
