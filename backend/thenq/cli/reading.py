"""Commands that read notes. They work while the app is stopped."""

from collections.abc import Iterator

import click

from thenq.cli.common import as_json, emit, open_app, session_id_of, tab_of, table
from thenq.core.note import summary_of
from thenq.services import present, views
from thenq.services.app import App

commands = click.Group()
COUNT = click.IntRange(0, 1_000_000)


@commands.command("list")
@click.argument("target", metavar="[T]", required=False)
@as_json
def list_notes(target: str | None, as_json: bool) -> None:
    """List open notes in queue order."""
    app = open_app()
    notes = present.open_notes(app, None if target is None else tab_of(app, target))
    emit(notes, as_json, lambda: _rows(app, notes))


@commands.command()
@click.argument("note_id", metavar="ID")
@as_json
def get(note_id: str, as_json: bool) -> None:
    """Show one note, open or closed."""
    app = open_app()
    note = present.note(app, app.notes.get(note_id))

    def lines() -> Iterator[str]:
        yield f"{note.id}  {present.labels_of(app, {note.session})[note.session]}  {note.status}"
        yield from [app.text("log.held", reason=app.text(f"hold.{note.hold}"))] if note.hold else []
        yield f"\n{note.text}"
        yield from [f"\nResult:\n{note.result}"] if note.result else []

    emit(note, as_json, lines)


@commands.command()
@click.argument("count", metavar="[N]", type=COUNT, default=20)
@as_json
def history(count: int, as_json: bool) -> None:
    """List the last N closed notes, newest first."""
    app = open_app()
    notes = present.history(app, count)
    emit(notes, as_json, lambda: _rows(app, notes))


@commands.command()
@click.argument("count", metavar="[N]", required=False)
@click.argument("target", metavar="[T]", required=False)
@as_json
def log(count: str | None, target: str | None, as_json: bool) -> None:
    """Show the last N delivery decisions: what went, what was held, and why."""
    # A session's id may be all digits.
    if target is None and count is not None and not (count.isdecimal() and len(count) < 8):
        count, target = None, count
    app = open_app()
    entries = present.log(app, COUNT(count or 30), target and session_id_of(app, target))
    rows = ((_clock(entry.at), entry.label or "", entry.summary or "", entry.message) for entry in entries)
    emit(entries, as_json, lambda: table((at, label, summary[:40], message) for at, label, summary, message in rows))


def _rows(app: App, notes: list[views.Note]) -> list[str]:
    labels = present.labels_of(app, {note.session for note in notes})
    return table(
        (
            note.id,
            labels[note.session],
            note.status + (f" ({note.hold})" if note.hold else f" {_clock(note.closed_at)}" if note.closed_at else ""),
            ("★ " if note.starred else "") + summary_of(note.text),
        )
        for note in notes
    )


def _clock(moment: str) -> str:
    return moment[:19].replace("T", " ")
