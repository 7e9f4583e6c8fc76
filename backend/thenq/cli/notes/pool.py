"""Commands for a project's pool: the queue that several sessions share."""

from collections.abc import Iterator

import click

from thenq.cli import machines, words
from thenq.cli.command import Group
from thenq.cli.output import emit, table
from thenq.cli.store import session_id_of
from thenq.core.machines import machine_of
from thenq.core.notes.note import summary_of
from thenq.core.notes.titles import title_of
from thenq.services.app import App
from thenq.services.delivery import pool_members
from thenq.services.sessions import naming
from thenq.services.views import session_views

commands = Group()


@commands.group()
def pool() -> None:
    """Share one queue among a project's sessions. `add --pool DIR` adds to it."""


@pool.command()
@click.argument("target", metavar="T")
def join(app: App, target: str, as_json: bool) -> None:
    """Have a session take notes from its project's pool whenever it is free, with Auto on or off."""
    view = session_views.of(app, pool_members.join(app, session_id_of(app, target)))
    emit(view, as_json, lambda: [f"{view.label} takes notes from the pool of {view.pool}"])


@pool.command()
@click.argument("target", metavar="T")
def leave(app: App, target: str, as_json: bool) -> None:
    """Have a session take no more notes from the pool. It keeps those that it has."""
    view = session_views.of(app, pool_members.leave(app, session_id_of(app, target)))
    emit(view, as_json, lambda: [f"{view.label} is in no pool"])


@pool.command()
def show(app: App, as_json: bool) -> None:
    """List each pool's members and waiting notes."""
    pools = machines.pools(app)

    def lines() -> Iterator[str]:
        for each in pools:
            members = (f"{naming.tab_label(app, member)} ({member})" for member in each.members)
            yield each.directory
            yield f"  members: {', '.join(members) or 'none. `thenq pool join T` adds one.'}"
            rows = (
                (
                    note.id,
                    words.status(note.status),
                    summary_of(title_of(note.text)),
                    words.hold(note.hold_detail) if note.hold else "",
                )
                for note in each.notes
            )
            yield from (f"  {line}" for line in table(rows))

    emit(pools, as_json, lines if pools else lambda: ["No pool has members or notes."])
    machines.mirror(app).tell_age(machine_of(each.directory) for each in pools)
