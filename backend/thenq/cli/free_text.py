"""Commands that take the user's own words, which may begin with a dash."""

import re
from collections.abc import Iterator

import click

# Editors and chat apps turn two hyphens into a dash.
_FLAG = re.compile(r"(?P<dashes>--?|[–—])(?P<name>[A-Za-z][\w-]*)(?:=.*)?", re.DOTALL)


class FreeText(click.Command):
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
