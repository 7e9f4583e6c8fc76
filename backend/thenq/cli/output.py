"""thenq's own words on standard error."""

import click


def warn(message: object) -> None:
    """It may quote a file's name or an agent, which must not drive the user's terminal."""
    from thenq.core.text import printable

    click.echo(f"thenq: {printable(str(message))}", err=True)
