"""Commands that read notes. They work while the app is stopped."""

from collections.abc import Iterator

import click

from thenq.cli.store import as_json, emit, open_app, session_id_of, tab_of, table
from thenq.core import cells
from thenq.core.ids import NoteId
from thenq.core.notes.note import summary_of
from thenq.core.time_format import span
from thenq.services.app import App
from thenq.services.sessions import naming
from thenq.services.views import log_views, note_views

commands = click.Group()
COUNT = click.IntRange(0, 1_000_000)


@commands.command("list")
@click.argument("target", metavar="[T]", required=False)
@as_json
def list_notes(target: str | None, as_json: bool) -> None:
    """List open notes in queue order."""
    app = open_app()
    notes = note_views.open_notes(app, None if target is None else tab_of(app, target))
    emit(notes, as_json, lambda: _rows(app, notes))


@commands.command()
@click.argument("note_id", metavar="ID")
@as_json
def get(note_id: NoteId, as_json: bool) -> None:
    """Show one note, open or closed."""
    app = open_app()
    note = note_views.of(app, app.notes.get(note_id))

    def lines() -> Iterator[str]:
        yield f"{note.id}  {naming.labels_of(app, {note.session})[note.session]}  {note.status}"
        yield from [app.text("log.held", reason=app.text(f"hold.{note.hold_detail}"))] if note.hold else []
        yield from _remarks(note)
        yield f"\n{note.text}"
        yield from [f"\nCheck output:\n{note.check_output}"] if note.check_state == "failed" else []
        yield from [f"\nResult:\n{note.result}"] if note.result else []
        if len(note.attempts) > 1 or any(each.outcome != "done" for each in note.attempts):
            yield "\nAttempts:"
            yield from table(map(_attempt, note.attempts))

    emit(note, as_json, lines)


@commands.command()
@click.argument("count", metavar="[N]", type=COUNT, default=20)
@as_json
def history(count: int, as_json: bool) -> None:
    """List the last N closed notes, newest first."""
    app = open_app()
    notes = note_views.history(app, count)
    emit(notes, as_json, lambda: _rows(app, notes))


@commands.command("results")
@click.argument("target", metavar="[T]", required=False)
@click.option("--all", "with_read", is_flag=True, help="Also the latest of those that have been read.")
@click.option("--mark-read", is_flag=True, help="Count the ones shown as read.")
@as_json
def show_results(target: str | None, with_read: bool, mark_read: bool, as_json: bool) -> None:
    """Show what happened while you were away: the unread results, newest first."""
    from thenq.services.notes import results

    app = open_app()
    tab = session_id_of(app, target) if target else None
    notes = note_views.labelled(app, results.latest(app, 50 if with_read else 1000, tab, only_unread=not with_read))

    def lines() -> Iterator[str]:
        for note in notes:
            took = span(note.duration or 0)
            yield f"{note.id}  {note.session_label}  {note.status} after {took}  {summary_of(note.text)}"
            yield from (f"    {line}" for line in (note.result or "").splitlines())
            yield from (f"    {'deleted' if each.deleted else 'changed'}: {each.path}" for each in note.files)
            yield ""

    emit(notes, as_json, lines if notes else lambda: ["No results." if with_read else "No unread results."])
    if mark_read:
        results.mark_read(app, (note.id for note in notes))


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
    entries = log_views.latest(app, COUNT(count or 30), session_id_of(app, target) if target else None)
    rows = ((_clock(each.at), each.label or "", cells.cut(each.summary or "", 40), each.message) for each in entries)
    emit(entries, as_json, lambda: table(rows))


def _rows(app: App, notes: list[note_views.NoteView]) -> list[str]:
    labels = naming.labels_of(app, {note.session for note in notes})
    return table(
        (
            note.id,
            labels[note.session],
            note.status + (f" ({note.hold})" if note.hold else f" {_clock(note.closed_at)}" if note.closed_at else ""),
            ("★ " if note.starred else "") + summary_of(note.text) + "".join(f"  [{each}]" for each in _remarks(note)),
        )
        for note in notes
    )


def _attempt(attempt: note_views.AttemptView) -> tuple[str, ...]:
    outcome = attempt.outcome + (f" ({attempt.cause})" if attempt.cause else "")
    return str(attempt.number), _clock(attempt.sent_at or ""), outcome, summary_of(attempt.result or "")


def _remarks(note: note_views.NoteView) -> list[str]:
    broken = note.awaited and note.awaited.status in ("deleted", "cut_short") and note.awaited.status.replace("_", " ")
    words = [
        note.marked_done and "marked done",
        note.project and f"project {summary_of(note.project)}",
        note.missing and f"did not arrive: {summary_of(note.missing)}",
        note.parked and "parked",
        note.at and f"at {_clock(note.at)}",
        note.after and f"after {note.after}" + (f", which was {broken}" if broken else ""),
        note.fresh and "fresh context",
        note.check and f"check{' ' + note.check_state if note.check_state else ''}: {summary_of(note.check)}",
    ]
    return [each for each in words if isinstance(each, str)]


def _clock(moment: str) -> str:
    return moment[:19].replace("T", " ")
