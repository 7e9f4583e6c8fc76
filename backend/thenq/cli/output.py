"""What commands print: lines, tables, JSON and warnings."""

from collections.abc import Callable, Iterable, Sequence

import click
import msgspec

# How many rows a command may be asked for.
COUNT = click.IntRange(0, 1_000_000)


def emit(value: object, as_json: bool, lines: Callable[[], Iterable[str]] = list) -> None:
    if as_json:
        click.echo(msgspec.json.encode(value))
        return
    from thenq.core.text import printable

    for line in lines():
        # Notes and agents' text must not drive the user's terminal.
        click.echo(printable(line))


def warn(*messages: object) -> None:
    """A message may quote a file's name or an agent, which must not drive the user's terminal."""
    from thenq.core.text import printable

    for message in messages:
        click.echo(f"thenq: {printable(str(message))}", err=True)


def table(rows: Iterable[Sequence[str]]) -> list[str]:
    from thenq.core import cells

    rows = list(rows)
    # The last column needs no padding, and holds the longest texts.
    widths = [max(map(cells.width, column)) for column in list(zip(*rows, strict=True))[:-1]]
    return ["  ".join([*map(cells.pad, row, widths), row[-1]]).rstrip() for row in rows]


def clock(moment: str) -> str:
    """An ISO time, to the second."""
    return moment[:19].replace("T", " ")
