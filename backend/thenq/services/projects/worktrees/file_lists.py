"""Lists of files and commits for messages, cut at a limit."""

from thenq.core.errors import ThenqError
from thenq.store.catalog import Text
from thenq.system import git

_IN_A_LINE = 10
_PER_KIND = 50


def joined(names: list[str], text: Text) -> str:
    return " ".join([", ".join(map(git.shown, names[:_IN_A_LINE])), *_rest(names, _IN_A_LINE, text)])


def refuse(names: list[str], text: Text, key: str, **values: object) -> None:
    """If there are any, raises the catalog's message of this key with them as its `files`."""
    if names:
        raise ThenqError(text(key, files=joined(names, text), **values))


def by_kind(kinds: dict[str, list[str]], text: Text) -> list[str]:
    """A line for each name. A kind is the catalog key of its line."""
    return [
        text(kind, name=git.shown(name))
        for kind, names in kinds.items()
        for name in names[:_PER_KIND] + _rest(names, _PER_KIND, text)
    ]


def _rest(names: list[str], limit: int, text: Text) -> list[str]:
    return [text("results.more_files", count=len(names) - limit)] if len(names) > limit else []
