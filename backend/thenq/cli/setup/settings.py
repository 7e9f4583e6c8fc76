"""Commands for setting thenq up and checking on it."""

import contextlib
import re

import click
import msgspec

from thenq.cli import client
from thenq.cli.free_text import FreeText
from thenq.cli.output import warn
from thenq.cli.store import as_json, emit, run_each, standard_input, table
from thenq.core.errors import ThenqError
from thenq.store.settings.settings_file import SettingsFile
from thenq.system import paths

commands = click.Group()
agent_option = click.option("--agent", "agent_id", metavar="NAME", help="Only for this agent.")
_MAX_LINE_CHARS = 16 << 20


@commands.command("install-hooks")
@click.option("--dry-run", is_flag=True, help="Show what would be written.")
@agent_option
def install_hooks(dry_run: bool, agent_id: str | None) -> None:
    """Add thenq's hooks and commands to the settings of each agent that is found."""
    from thenq.agents import registry
    from thenq.services.setup.hooks import install as hooks

    agents = [registry.Registry().named(agent_id)] if agent_id else hooks.found_agents()
    run_each(hooks.install(agent, dry_run=dry_run) for agent in agents)


@commands.command("uninstall-hooks")
@agent_option
def uninstall_hooks(agent_id: str | None) -> None:
    """Take them out again."""
    from thenq.agents import registry
    from thenq.services.setup.hooks import removal as hook_removal

    agents = [registry.Registry().named(agent_id)] if agent_id else registry.BUILT_IN
    if not run_each(map(hook_removal.uninstall, agents)):
        click.echo("No hooks were installed.")


@commands.command()
@as_json
def doctor(as_json: bool) -> None:
    """Check what is connected, and say how to fix what is not."""
    from thenq.services.setup.doctor import checks

    results = checks()
    rows = ((each.status, each.name, each.detail + (f" Run: {each.fix}" if each.fix else "")) for each in results)
    emit(results, as_json, lambda: table(rows))
    click.get_current_context().exit(int(any(each.status == "error" for each in results)))


commands.add_command(click.Command("diag", callback=doctor.callback, params=doctor.params, hidden=True))


@commands.command()
@as_json
def path(as_json: bool) -> None:
    """Print where thenq keeps its files."""
    data = paths.data_dir()
    places = {
        "data": data,
        "config": paths.settings_file(),
        "database": paths.database_file(),
        "backups": paths.backups_dir(),
        "journal": paths.journal_dir(),
        "queue": data / "QUEUE.md",
        "history": data / "HISTORY.md",
        "log": paths.log_file(),
    }
    names = {name: str(place) for name, place in places.items()}
    emit(names, as_json, lambda: table(names.items()))


@commands.group()
def config() -> None:
    """Read and change settings."""


@config.command("get")
@click.argument("key")
@as_json
def config_get(key: str, as_json: bool) -> None:
    """Print the value that is in force."""
    value = _settings().get(key)
    emit(value, as_json or not isinstance(value, str), lambda: [value])


@config.command("set", cls=FreeText, context_settings={"ignore_unknown_options": True})
@click.argument("key")
@click.argument("value")
def config_set(key: str, value: str) -> None:
    """Change a setting, at once. KEY may be nested: `presets.NAME.command`. Write a list or a table as in TOML."""
    from thenq.store.settings import values as settings_typed

    _change(key, settings_typed.read(key, value))


@config.command("unset")
@click.argument("key")
def config_unset(key: str) -> None:
    """Bring back a setting's default, or remove an entry such as `presets.NAME`."""
    _change(key, None)


@config.command("check")
@click.argument("directory", default=".", metavar="[DIR]")
@as_json
def config_check(directory: str, as_json: bool) -> None:
    """Find errors, ignored keys and untrusted commands in the settings that hold in DIR. An error exits with 1."""
    from thenq.services.app import App
    from thenq.services.projects import projects
    from thenq.services.projects.config_check import findings

    found = findings(App(), projects.directory_of(directory))
    emit(found, as_json, lambda: (f"{each.status:8} {each.message}" for each in found))
    click.get_current_context().exit(int(any(each.status == "error" for each in found)))


def _settings() -> SettingsFile:
    settings = SettingsFile(paths.settings_file())
    if settings.problem:
        warn(settings.problem)
    return settings


def _change(key: str, value: object) -> None:
    settings = SettingsFile(paths.settings_file())
    settings.set(key, value)
    if settings.problem:
        warn(settings.problem)
    # The app also reads the file by itself, a moment later.
    with contextlib.suppress(ThenqError):
        client.post("/control/changed", {"tabs": []}, timeout=2)


class _Message(msgspec.Struct):
    text: str


@commands.command()
@click.option("--json", is_flag=True, hidden=True, expose_value=False)
def classify() -> None:
    """Say of each JSON line's `text` whether it asks, offers or is done."""
    from thenq.services.sessions import questions

    patterns = _settings().values.question_patterns
    stream = standard_input()
    for number, line in enumerate(iter(lambda: stream.readline(_MAX_LINE_CHARS), ""), 1):
        if not line.strip():
            continue
        if re.search("[\0\udc80-\udcff]", line):
            raise ThenqError(f"Line {number} is not UTF-8 text.")
        try:
            verdict = questions.classify(msgspec.json.decode(line, type=_Message).text, patterns)
        except (msgspec.DecodeError, RecursionError) as error:
            raise ThenqError(f'Line {number} is not a JSON object with a "text", of up to 16 MB: {error}.') from None
        click.echo(msgspec.json.encode({"verdict": verdict.verdict, "sentence": verdict.sentence}))
