"""Paths and the names of folders as targets."""

import pytest

from harness.sessions import session_with
from thenq.core.errors import NotFoundError, ThenqError
from thenq.core.sessions import targets


def session(name, cwd, **fields):
    return session_with(id=name, cwd=cwd, **fields)


def test_a_path_is_no_prefix_of_a_label():
    with pytest.raises(NotFoundError):
        targets.resolve(".", ["/elsewhere"], [session("a", "/home/.dotfiles")], {"a": ".dotfiles"})


def test_a_scripts_row_does_not_make_its_directory_ambiguous():
    agent, row = session("a", "/api"), session("b", "/api", report="running")
    assert targets.resolve(".", ["/api"], [row, agent], {"a": "api", "b": "ci/nightly"}) == agent


def test_a_folders_name_outlasts_a_title_but_never_wins_over_another_sessions_label():
    titled, other = session("1", "/dev/api"), session("2", "/dev/web")
    assert targets.resolve("api", [], [titled, other], {"1": "Fix rounding", "2": "web"}) == titled
    assert targets.resolve("api", [], [titled, other], {"1": "Fix rounding", "2": "API"}) == other
    with pytest.raises(ThenqError, match="ambiguous"):
        targets.resolve("api", [], [titled, other], {"1": "Fix rounding", "2": "API docs"})
