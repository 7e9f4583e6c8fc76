"""Write the generated blocks of docs/reference from the code. With --check, fail if one is out of date.

A block stands between `<!-- generated: NAME -->` and `<!-- end -->`. In a table whose opening comment says so, the
last column is written by hand: it is kept, row by row, and a new row gets an empty cell.
"""

import argparse
import json
import re
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import get_args

import click
import msgspec
from reference_objects import objects

from thenq import cli
from thenq.core import holds
from thenq.core.attention import needs, stalls
from thenq.core.notes import attempt, note
from thenq.core.sessions import session, stall
from thenq.store.settings import schema

ROOT = Path(__file__).resolve().parent.parent
WORDS: dict[str, str] = json.loads((ROOT / "locales/en.json").read_text("utf-8"))
BLOCK = re.compile(r"(<!-- generated: (\w+)(.*?) -->\n)(.*?)(<!-- end -->)", re.DOTALL)
BY_HAND = ", but the last column"
# These hold only a queued note, so Send gets past them without an override.
HOLDS_OF_AUTO: set[holds.Hold] = {"auto_off", "budget"}


def table(headings: Sequence[str], rows: Iterable[Sequence[str]]) -> Iterator[str]:
    """The first cell of a row is a name from the code."""
    yield f"| {' | '.join(headings)} |"
    yield "|---" * len(headings) + "|"
    for name, *cells in rows:
        yield f"| {' | '.join([f'`{name}`', *cells])} |"


def commands() -> Iterator[str]:
    yield f"{_help(cli.thenq)}\n"
    context = click.Context(cli.thenq, info_name="thenq")
    for title, names in cli.GROUPS.items():
        yield f"## {title}\n"
        yield from _commands(cli.thenq, names, context)


def _commands(group: click.Group, names: Iterable[str], parent: click.Context) -> Iterator[str]:
    for name in names:
        command = group.get_command(parent, name)
        if command is None or command.hidden:
            continue
        context = click.Context(command, parent, name)
        if isinstance(command, click.Group):
            yield from _commands(command, command.list_commands(context), context)
            continue
        arguments = [piece for piece in command.collect_usage_pieces(context) if piece != "[OPTIONS]"]
        yield f"### `{' '.join([context.command_path, *arguments])}`\n\n{_help(command)}\n"
        records = filter(None, (each.get_help_record(context) for each in command.params))
        if options := [f"- `{flags}`: {text}" for flags, text in records if text]:
            yield "\n".join(options) + "\n"


def _help(command: click.Command) -> str:
    return "\n".join(line.strip() for line in (command.help or "").strip().splitlines())


def settings() -> Iterator[str]:
    about = msgspec.json.schema(schema.Settings)["$defs"]["Settings"]["properties"]
    kind = msgspec.inspect.type_info(schema.Settings)
    assert isinstance(kind, msgspec.inspect.StructType)
    groups = {field.name: getattr(field.type, "extra", {})["group"] for field in kind.fields}
    for group, title in schema.GROUPS.items():
        yield f"\n## {title}\n"
        rows = (
            (key, f"`{json.dumps(default, ensure_ascii=False)}`", about[key]["title"], about[key]["description"])
            for key, default in msgspec.to_builtins(schema.Settings()).items()
            if groups[key] == group
        )
        yield from table(("Key", "Default", "In the window", "Meaning"), rows)


def safe_sides() -> Iterator[str]:
    rows = (
        (key, ", ".join(f"`{name} = {json.dumps(value)}`" for name, value in side.items()))
        for key, side in schema.SAFE_SIDES.items()
    )
    return table(("While this is bad", "This is in force"), rows)


def all_holds() -> Iterator[str]:
    overrides: dict[str, set[holds.Hold]] = {
        "Send": holds.overridable(force=False, now=False) | HOLDS_OF_AUTO,
        "`--force`": holds.overridable(force=True, now=False),
        "`--now`": holds.overridable(force=False, now=True),
    }
    rows = (
        (hold, WORDS[f"hold.{hold}"], next((way for way, passed in overrides.items() if hold in passed), "Nothing"), "")
        for hold in holds.PRECEDENCE
    )
    return table(("Hold", "The window says", "Overridden by", "Lifted by"), rows)


def hold_details() -> Iterator[str]:
    details = {key.removeprefix("hold."): words for key, words in WORDS.items() if key.startswith("hold.")}
    return table(("Detail", "The window says"), (row for row in details.items() if row[0] not in holds.PRECEDENCE))


def stall_causes() -> Iterator[str]:
    def row(cause: stall.Cause) -> Sequence[str]:
        example = stall.Stall(cause, "terminal")
        seconds = stalls.delay_before_report(example)
        return cause, WORDS[example.words_key], f"{seconds:g} s" if seconds else "", ""

    return table(("`cause`", "The window says", "Listed after", "`action`"), map(row, get_args(stall.Cause)))


def values(names: object, prefix: str | None, *headings: str) -> Callable[[], Iterator[str]]:
    """A row for each value of a Literal, with its words from the catalog if there is a prefix for them."""
    rows = [[name, WORDS[f"{prefix}.{name}"]] if prefix else [name] for name in get_args(names)]
    return lambda: table(headings, ([*row, ""][: len(headings)] for row in rows))


BLOCKS: dict[str, Callable[[], Iterator[str]]] = {
    "commands": commands,
    "settings": settings,
    "safe_sides": safe_sides,
    "objects": objects,
    "holds": all_holds,
    "hold_details": hold_details,
    "stall_causes": stall_causes,
    "stall_actions": values(stall.Action, "go_on", "`action`", "The button"),
    "doubts": values(session.Doubt, "unknown", "`doubt`", "The window says"),
    "states": values(session.State, "state", "`state`", "In the window", "Meaning"),
    "statuses": values(note.Status, "status", "`status`", "In the window", "Meaning"),
    "outcomes": values(attempt.Outcome, None, "`outcome`", "Meaning"),
    "causes": values(attempt.Cause, "cause", "`cause`", "The window says"),
    "needs": values(needs.Kind, None, "`kind`", "Meaning"),
    "routes": values(attempt.RouteName, "route", "`route`", "The log says"),
}


def rewritten(block: re.Match[str]) -> str:
    opening, name, remark, old, closing = block.groups()
    lines = list(BLOCKS[name]())
    if remark == BY_HAND:
        kept = {cells[1]: cells[-2].strip() for row in old.splitlines() if len(cells := row.split("|")) > 2}
        lines[2:] = [f"{row.removesuffix('  |')} {kept.get(row.split('|')[1], '')} |" for row in lines[2:]]
    return opening + "\n" + "\n".join(lines).strip() + "\n\n" + closing


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--check", action="store_true")
    check = parser.parse_args().check
    pages = {path: path.read_text("utf-8") for path in sorted((ROOT / "docs/reference").glob("*.md"))}
    if lost := BLOCKS.keys() - {block[2] for text in pages.values() for block in BLOCK.finditer(text)}:
        sys.exit(f"No page in docs/reference has the block: {', '.join(sorted(lost))}")
    for path, text in pages.items():
        current = BLOCK.sub(rewritten, text)
        if check and current != text:
            sys.exit(f"{path.relative_to(ROOT)} is out of date. Run: python build/reference.py")
        if current != text:
            path.write_text(current, "utf-8")


if __name__ == "__main__":
    main()
