"""Naming files and commits to the user, up to a limit."""

from thenq.store.catalog import Text
from thenq.system import git

_IN_A_LINE = 10
_PER_KIND = 50


def in_a_line(names: list[str], text: Text) -> str:
    return " ".join([", ".join(map(git.shown, names[:_IN_A_LINE])), *_rest(names, _IN_A_LINE, text)])


def by_kind(kinds: dict[str, list[str]], text: Text) -> list[str]:
    """A line each. A kind is the key of its string."""
    return [
        text(kind, name=git.shown(name))
        for kind, names in kinds.items()
        for name in names[:_PER_KIND] + _rest(names, _PER_KIND, text)
    ]


def _rest(names: list[str], limit: int, text: Text) -> list[str]:
    return [text("results.more_files", count=len(names) - limit)] if len(names) > limit else []
