"""Write docs/cli.md and docs/settings.md from the code. With --check, fail if they are out of date."""

import json
import sys
from collections.abc import Iterator
from pathlib import Path

import click
import msgspec

from thenq.cli import thenq
from thenq.store.settings.schema import SAFE_SIDES, Settings

DOCS = Path(__file__).resolve().parent.parent / "docs"
NOTICE = "<!-- Written by build/reference.py. -->"


def commands_page() -> Iterator[str]:
    yield f"# Commands\n\n{NOTICE}\n\n{_help(thenq)}\n"
    yield from _commands(thenq, click.Context(thenq, info_name="thenq"))


def _commands(group: click.Group, parent: click.Context) -> Iterator[str]:
    for name in group.list_commands(parent):
        command = group.get_command(parent, name)
        if command is None or command.hidden:
            continue
        context = click.Context(command, parent, name)
        if isinstance(command, click.Group):
            yield from _commands(command, context)
            continue
        arguments = [piece for piece in command.collect_usage_pieces(context) if piece != "[OPTIONS]"]
        yield f"### `{' '.join([context.command_path, *arguments])}`\n\n{_help(command)}\n"
        records = filter(None, (each.get_help_record(context) for each in command.params))
        if options := [f"- `{flags}`: {text}" for flags, text in records if text]:
            yield "\n".join(options) + "\n"


def _help(command: click.Command) -> str:
    return "\n".join(line.strip() for line in (command.help or "").strip().splitlines())


def settings_page() -> Iterator[str]:
    yield f"# Settings\n\n{NOTICE}\n"
    yield "`thenq path` names the TOML file. A change to it, or by `thenq config set KEY VALUE`, takes effect at once."
    yield "A switch or a choice may be typed in any letter case, and a number as `10,000` or `0,5`. Where `1,500` could"
    yield "be either, it is refused.\n"
    yield "| Key | Default | Meaning |\n|---|---|---|"
    properties = msgspec.json.schema(Settings)["$defs"]["Settings"]["properties"]
    for key, default in msgspec.to_builtins(Settings()).items():
        yield f"| `{key}` | `{json.dumps(default, ensure_ascii=False)}` | {properties[key]['description']} |"
    yield "\n## Mistakes in the file\n"
    yield "A bad value costs only its own setting, preset or list item, and the window and the commands name its line."
    yield "The setting keeps its last good value while the app runs, and otherwise has its default. These take their"
    yield "safe side instead:\n"
    yield "| While this is bad | This is in force |\n|---|---|"
    for key, side in SAFE_SIDES.items():
        yield f"| `{key}` | {', '.join(f'`{name} = {json.dumps(value)}`' for name, value in side.items())} |"
    yield "\nIf the file cannot be read at all, as with a broken `[heading]`, all of them do. thenq writes to the file"
    yield "only while it is valid TOML, and keeps its comments, its other values and its mode."


def main() -> None:
    for name, lines in (("reference/commands.md", commands_page()), ("reference/settings.md", settings_page())):
        text = "\n".join(lines).rstrip() + "\n"
        if "--check" not in sys.argv:
            (DOCS / name).write_text(text, "utf-8")
        elif (DOCS / name).read_text("utf-8") != text:
            sys.exit(f"docs/{name} is out of date. Run: python build/reference.py")


if __name__ == "__main__":
    main()
