"""How a function becomes a command, and how it takes the user's own words."""

import re
from collections.abc import Callable, Iterator, Sequence
from typing import Any, TextIO

import click

from thenq.cli.store import has_remotes, open_app
from thenq.core.errors import ThenqError
from thenq.core.notes.note import MAX_CHARS

# Editors and chat apps turn two hyphens into a dash.
_FLAG = re.compile(r"(?P<dashes>--?|[–—])(?P<name>[A-Za-z][\w-]*)(?:=.*)?", re.DOTALL)
# The metavars of the arguments that may name something on a remote.
_PLACES = ("T", "DIR", "WORKTREE", "FILE", "ID", "NOTE")


class Command(click.Command):
    """A function with a parameter `app` gets the opened store, and one with `as_json` gets the flag --json."""

    def __init__(self, name: str, callback: Callable[..., None], **attributes: Any) -> None:
        super().__init__(name, callback=callback, **attributes)
        if "app" in callback.__annotations__:
            self.callback = lambda **arguments: callback(open_app(), **arguments)
        if "as_json" in callback.__annotations__:
            self.params.append(click.Option(["--json", "as_json"], is_flag=True, help="Print JSON."))

    def invoke(self, ctx: click.Context) -> Any:
        """The context's object runs the command on a remote and exits, if that is where it is meant."""
        if ctx.obj is not None and given_places(ctx) and has_remotes():
            ctx.obj(open_app(), ctx)
        return super().invoke(ctx)


class Group(click.Group):
    command_class, group_class = Command, type


class FreeText(Command):
    """A word that is shaped like a flag is one, wherever it stands. Any other, such as `- first point`, is text."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        if ctx.resilient_parsing:
            return super().parse_args(ctx, args)
        options = (each for each in self.get_params(ctx) if isinstance(each, click.Option))
        known = {name: each for each in options for name in (*each.opts, *each.secondary_opts)}
        flags: list[str] = []
        text: list[str] = []
        words = iter(args)
        for word in words:
            name = word.partition("=")[0]
            if word == "--":
                text += words
            elif name in known:
                flags += [word] if known[name].is_flag or name != word else [word, _value(ctx, name, words)]
            elif _is_meant_as_flag(word, known) and not ctx.ignore_unknown_options:
                from difflib import get_close_matches

                error = click.NoSuchOption(name, possibilities=get_close_matches(name, known), ctx=ctx)
                advice = "To have it in the text, put the whole text in quotes, or -- before it."
                raise click.UsageError(f"{error.format_message()}\n{advice}", ctx)
            else:
                text.append(word)
        return super().parse_args(ctx, [*flags, "--", *text])


def given_places(ctx: click.Context) -> dict[str, str]:
    """The metavars, by parameter, of the sessions, folders, notes and plans that the user has named."""
    named = (each for each in ctx.command.params if isinstance(each, click.Argument) or "-C" in each.opts)
    kinds = {each.name or "": (each.metavar or "").strip("[].") for each in named}
    is_given = {name for name in kinds if ctx.get_parameter_source(name) is click.core.ParameterSource.COMMANDLINE}
    return {name: kind for name, kind in kinds.items() if kind in _PLACES and name in is_given and ctx.params[name]}


def text_from(words: Sequence[str]) -> str:
    """The words, or standard input for `-`."""
    if list(words) != ["-"]:
        return " ".join(words)
    with standard_input() as stream:
        text = stream.read(MAX_CHARS + 1)
    # UTF-16 with no BOM passes for UTF-8.
    if "\0" in text[:2]:
        raise ThenqError("Standard input is not UTF-8 text. Convert it to UTF-8.")
    return text


def standard_input() -> TextIO:
    """As UTF-8 whatever the locale, without a BOM, and with plain line ends."""
    return open(0, encoding="utf-8-sig", errors="surrogateescape", closefd=False)


def _is_meant_as_flag(word: str, known: dict[str, click.Option]) -> bool:
    found = _FLAG.fullmatch(word)
    return found is not None and (found["dashes"][0] == "-" or f"--{found['name']}" in known)


def _value(ctx: click.Context, name: str, words: Iterator[str]) -> str:
    """click would take the next flag for it."""
    value = next(words, None)
    if value is None:
        raise click.BadOptionUsage(name, f"Option {name!r} needs a value.", ctx)
    if value.startswith("--") and _FLAG.fullmatch(value):
        raise click.BadOptionUsage(name, f"Option {name!r} needs a value. If that is it, write {name}={value}.", ctx)
    return value
