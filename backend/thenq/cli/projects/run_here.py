"""`thenq run`."""

import sys

import click

from thenq.cli.output import warn
from thenq.core.text import printable
from thenq.services.projects.launch import run_here

commands = click.Group()


class _Untouched(click.Command):
    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        """All words are the agent's, `--` too, but for a call for help that comes first."""
        asks_for_help = bool(args) and args[0] in ctx.help_option_names
        return super().parse_args(ctx, args[:1] if asks_for_help else ["--", *args])


@commands.command(cls=_Untouched, options_metavar="")
@click.argument("words", metavar="[AGENT] [ARGS]...", nargs=-1, type=click.UNPROCESSED)
def run(words: tuple[str, ...]) -> None:
    """Start an agent in this terminal, in a tmux session of its own, where thenq can type into it.

    ARGS go to the agent as they are. Inside tmux, in a pipe, or for a call that opens no session, it runs directly.
    So this is safe as an alias for the agent's own command.
    """
    outcome = run_here.run(list(words), warn)
    if outcome.last_screen:
        click.echo(printable(outcome.last_screen))
    if outcome.way_back:
        warn(f"the agent is still running. To go back: {outcome.way_back}")
    sys.exit(outcome.code)
