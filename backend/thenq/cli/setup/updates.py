"""Commands that tell the version, and install another."""

import importlib
import signal
import sys

import click
import msgspec
from packaging.version import Version

from thenq import __version__
from thenq.cli import client
from thenq.cli.command import Group
from thenq.cli.output import emit
from thenq.core.errors import ThenqError
from thenq.core.setup import releases
from thenq.services.app import App
from thenq.services.setup import updates
from thenq.system import files, paths
from thenq.system.install import installation, source

commands = Group()
_NO_SOURCE = (
    "No git repository is known as the source of this install, so nothing was contacted. "
    "To update, get a newer copy the way you got this one."
)
_LISTED_RELEASES = 10


@commands.command()
@click.option("--check", is_flag=True, help="Ask the repository that thenq was installed from for a newer release.")
def version(check: bool, as_json: bool) -> None:
    """Print the version."""
    url = source.find()
    facts: dict[str, object] = {"version": __version__, "source": url}
    lines = [f"thenq {__version__}"]
    if check:
        latest = updates.latest(url)
        facts |= {"latest": latest and str(latest), "newer": updates.is_newer(latest)}
        lines.append(_verdict(url, latest) if url else _NO_SOURCE)
        if updates.is_newer(latest):
            lines.append("`thenq update` prints the command that installs it.")
    emit(facts, as_json, lambda: lines)


@commands.command()
@click.option("--to", "pinned", metavar="VERSION", help="This release and not the latest. It may be an older one.")
@click.option("--apply", is_flag=True, help="Run the command, and restart the app if it is running.")
@click.option("--yes", "-y", is_flag=True, help="With --apply, do not ask first.")
def update(pinned: str | None, apply: bool, yes: bool) -> None:
    """Print the command that installs the latest release from the repository that thenq was installed from."""
    if yes and not apply:
        raise click.UsageError("--yes needs --apply.")
    if pinned is not None and releases.version_of(pinned) is None:
        raise click.BadParameter("a version such as 1.2.3 is expected.", param_hint="--to")
    if (url := source.find()) is None:
        raise ThenqError(_NO_SOURCE)
    tags = releases.by_version(source.tags(url))
    wanted = Version(pinned) if pinned else releases.latest(tags)
    if wanted is None or not (pinned or updates.is_newer(wanted)):
        click.echo(_verdict(url, wanted), err=True)
    elif wanted not in tags:
        known = ", ".join(map(str, sorted(tags, reverse=True)[:_LISTED_RELEASES])) or "none"
        raise ThenqError(f"{url} has no release {wanted}. Its latest releases: {known}.")
    elif wanted == Version(__version__):
        click.echo(f"thenq {__version__} is installed already.", err=True)
    else:
        change = installation.replacement(url, tags[wanted])
        click.echo(f"This replaces thenq {__version__} with {wanted}:", err=True)
        click.echo(change.command)
        if apply:
            _apply(change, wanted, ask=not yes)
        elif change.parts:
            click.echo("With --apply, thenq runs it, restarts the app, and undoes it if it fails.", err=True)


@commands.command(hidden=True)
@click.argument("expected")
def trial(expected: str) -> None:
    """Other releases call this after they have installed this one, so its name and argument must stay."""
    importlib.import_module("thenq.server.app")
    paths.shipped("web/dist/index.html").stat()
    if Version(expected) != Version(__version__):
        raise ThenqError(f"It calls itself {__version__}.")
    # Last, because it may migrate the database, which the release before could then not open.
    App().database.close()


def _verdict(url: str, latest: Version | None) -> str:
    if latest is None:
        return f"{url} has no release tags."
    return f"{latest} is available from {url}." if updates.is_newer(latest) else f"Up to date: {url} has nothing newer."


def _apply(change: installation.Replacement, wanted: Version, *, ask: bool) -> None:
    """This process's own files are replaced under it, so nothing may be imported from here on."""
    if not change.parts:
        raise ThenqError("--apply changes only a bundle, or a copy inside a virtual environment. Run that yourself.")
    if ask and not sys.stdin.isatty():
        raise ThenqError("There is no terminal to ask on. Pass --yes to run it.")
    if ask:
        click.confirm("Run it now?", abort=True, err=True)
    for number in (signal.SIGTERM, signal.SIGHUP):
        signal.signal(number, signal.default_int_handler)
    with files.locked(paths.folder("update")):
        started = (
            msgspec.convert(client.post("/control/started"), installation.Started) if client.settles_running() else None
        )
        try:
            with installation.undone_on_failure(change.parts):
                if started:
                    client.stop()
                click.echo("Installing...", err=True)
                updates.install(change.command)
                updates.verify(wanted)
                _restart(started)
        except (ThenqError, OSError, KeyboardInterrupt) as error:
            _restart(started)
            raise ThenqError(f"{str(error) or 'Interrupted.'} You still have thenq {__version__}.") from None
    click.echo(f"thenq {wanted} is installed{' and running' if started else ''}.", err=True)


def _restart(started: installation.Started | None) -> None:
    """As it ran before: this terminal may have another PATH, or no display."""
    if started and not client.settles_running():
        arguments = ["start", "--here"] if started.with_desktop else ["serve"]
        client.start(*arguments, environment=started.environment)
