"""The `thenq` command. A topic's module is imported only when one of its commands runs."""

import atexit
import gc
import importlib
import os
import sys

import click

from thenq.cli.output import warn
from thenq.core.errors import ThenqError

_TOPICS = {
    "app": ("serve", "start", "url", "show", "toggle", "quick", "quit", "demo", "window", "stand-in"),
    "notes.queue": ("add", "edit", "conditions", "move", "done", "delete", "restore"),
    "notes.listing": ("list", "get", "history", "results", "log"),
    "delivery": ("send", "resend", "peek", "next", "send-output", "pause", "resume"),
    "attention": ("waiting", "go-on", "reply", "approve", "deny", "report"),
    "projects.launch": ("new", "presets", "conversations", "restore-sessions"),
    "sessions": ("sessions", "targets", "auto"),
    "projects.run_here": ("run",),
    "workspace": ("todo",),
    "projects.worktrees": ("worktree",),
    "projects.registry": ("project", "trust"),
    "setup.ccdo": ("import", "export"),
    "setup.backups": ("backup",),
    "setup.updates": ("version", "update", "trial"),
    "setup.install": ("install-desktop", "autostart", "completion", "uninstall"),
    "setup.settings": ("install-hooks", "uninstall-hooks", "doctor", "diag", "path", "config", "classify"),
}


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return [name for names in _TOPICS.values() for name in names]

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        topic = next((topic for topic, names in _TOPICS.items() if cmd_name in names), None)
        if topic is None:
            # A misspelt command stays wrong usage. What reads as a path gets the error for a path.
            if "/" not in cmd_name and not os.path.isdir(cmd_name):  # noqa: PTH112 (pathlib is slow to import)
                return None
            from thenq.cli.projects.registry import adding

            return adding(cmd_name)
        group: click.Group = importlib.import_module(f"thenq.cli.{topic}").commands
        command = group.commands[cmd_name]
        # click would cut it off with an ellipsis.
        command.short_help = command.get_short_help_str(limit=200)
        if ctx.resilient_parsing:
            importlib.import_module("thenq.cli.completion").teach(command)
        return command


@click.group(cls=_Commands, invoke_without_command=True, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="thenq", prog_name="thenq")
@click.pass_context
def thenq(context: click.Context) -> None:
    """Park notes while your coding agents work. With no command, start the app or raise its window.

    `thenq DIR`, such as `thenq .`, registers a project.

    A target T is a session id, a pane id such as %3, a label, a prefix of an id or label, a directory or its name,
    or `ideabox`.

    Exit status: 0 done, 1 failed, 2 wrong usage, 3 held, 4 unconfirmed.
    """
    if context.invoked_subcommand is None:
        importlib.import_module("thenq.cli.app").run_or_raise()


def main() -> None:
    # Imports make many objects and no garbage. Searching them, as they come and at exit, is a tenth of a command.
    gc.set_threshold(30_000)
    atexit.register(gc.freeze)
    try:
        thenq(prog_name="thenq")
    except (ThenqError, OSError) as error:
        warn(error)
        sys.exit(1)
    except UnicodeEncodeError as error:
        warn(f"{error.object[:200]!a} is not valid {error.encoding.upper()} text.")
        sys.exit(1)
