"""Commands with which a script or an agent follows what happens."""

import math
import os
import select
import stat
import sys
import time

import click

from thenq.cli import client
from thenq.cli.command import Group
from thenq.cli.output import emit, warn
from thenq.services.app import App
from thenq.services.views import log_views

commands = Group()
_FAILED, _TIMED_OUT = 1, 3
_POLL_SECONDS = 0.1


@commands.command()
@click.argument("ids", metavar="ID...", nargs=-1, required=True)
@click.option("--timeout", type=click.FloatRange(min=0), metavar="SECONDS", help="Default: it waits for ever.")
def wait(app: App, ids: tuple[str, ...], timeout: float | None, as_json: bool) -> None:
    """Wait until notes or plans are done. Exit 1: one failed, was deleted or was cut short. Exit 3: the time is up."""
    from thenq.cli.plans.outcomes import Outcomes
    from thenq.services.plans import awaiting

    if timeout is not None and math.isnan(timeout):
        raise click.BadParameter("nan is not a number of seconds.", param_hint="--timeout")
    outcomes = Outcomes(app, list(dict.fromkeys(ids)))
    if not client.is_running() and not awaiting.is_settled(outcomes.read()):
        warn("the app is not running. Nothing goes on until it is started with `thenq`.")
    found = awaiting.until_settled(app, outcomes.read, math.inf if timeout is None else timeout)
    emit(found, as_json, lambda: (f"{each.outcome.replace('_', ' ')}: {each.id}" for each in found))
    status = _FAILED if awaiting.has_failure(found) else 0 if awaiting.is_settled(found) else _TIMED_OUT
    click.get_current_context().exit(status)


@commands.command()
@click.option("--since", type=click.IntRange(0, 2**63 - 1), metavar="SEQ", help="Only the events after that one.")
@click.option("--follow", "-f", is_flag=True, help="Go on printing events as they happen.")
def events(app: App, since: int | None, follow: bool) -> None:
    """Print what has happened to notes, oldest first, as one JSON object a line."""
    if since is not None and since > app.log.span()[1]:
        warn(f"there is no event {since} yet. Only those after it are printed.")
    try:
        since = _print_events(app, since)
        while follow and _is_read_after(_POLL_SECONDS):
            since = _print_events(app, since)
    except BrokenPipeError:
        # Or Python complains at exit that it cannot flush.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except KeyboardInterrupt:
        click.get_current_context().exit(130)


def _print_events(app: App, since: int | None) -> int | None:
    """Returns the `seq` to go on from."""
    with app.database.held_still():
        (oldest, _), found = app.log.span(), log_views.events(app, since or 0)
    if since is not None and since + 1 < oldest:
        warn(f"the events between {since} and {oldest} are no longer kept.")
    for event in found:
        emit(event, as_json=True)
    return found[-1].seq if found else since


def _is_read_after(seconds: float) -> bool:
    """Pauses. A pipe's reader may leave while there is nothing to write, as `head` does."""
    if not stat.S_ISFIFO(os.fstat(sys.stdout.fileno()).st_mode):
        time.sleep(seconds)
        return True
    watch = select.poll()
    watch.register(sys.stdout, select.POLLHUP | select.POLLERR)
    return not watch.poll(seconds * 1000)
