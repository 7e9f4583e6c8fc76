"""The user's terminal, which is on another machine when a command runs for one."""

import hashlib
import os
import sys

import click

from thenq.core.text import printable
from thenq.services.remotes.command_runs import AGREED, ASKS, SHOWN


def is_elsewhere() -> bool:
    return AGREED in os.environ


def can_ask() -> bool:
    return is_elsewhere() or sys.stdin.isatty()


def shows_output() -> bool:
    return SHOWN in os.environ or sys.stdout.isatty()


def confirm(question: str, about: str, *, exactly: str = "") -> bool:
    """Shows `about` and asks. For a user elsewhere the command ends, and is run again after a yes to exactly this."""
    code = hashlib.sha256(os.fsencode(about + exactly)).hexdigest()
    if code in os.environ.get(AGREED, "").split():
        return True
    click.echo(printable(about), err=True)
    if is_elsewhere():
        click.echo(f"{code} {question}")
        sys.exit(ASKS)
    return click.confirm(question, err=True)
