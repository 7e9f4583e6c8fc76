"""Commands that show notes."""

import sys
from collections.abc import Iterator

import click
import msgspec

from thenq.cli import client, machines, words
from thenq.cli.command import Group
from thenq.cli.output import COUNT, clock, emit, table
from thenq.cli.store import machine_in, session_id_of, tab_of
from thenq.core.ids import NoteId
from thenq.core.machines import machine_of
from thenq.core.notes.note import summary_of
from thenq.core.notes.titles import title_of
from thenq.core.time_format import span
from thenq.services.app import App
from thenq.services.sessions import naming
from thenq.services.views import note_views

commands = Group()
# What the route gives at most.
_MAX_HISTORY = 10_000


@commands.command("list")
@click.argument("target", metavar="[T]", required=False)
def list_notes(app: App, target: str | None, as_json: bool) -> None:
    """List open notes in queue order. `NAME:` lists all of a remote's."""
    mirror = machines.mirror(app, with_pools=True)
    machine, rest = machine_in(app, target or "")
    if target is None:
        notes = [*note_views.open_notes(app), *note_views.shared_notes(app), *mirror.notes]
    elif machine is not None and not rest:
        notes = [each for each in mirror.notes if machine in (each.machine, machine_of(note_views.tab_of(each)))]
    else:
        machine = machine_of(tab := tab_of(app, target))
        notes = [] if machine else note_views.open_notes(app, tab)
        notes += [each for each in mirror.notes if tab in (note_views.tab_of(each), machines.tab_of_note(each))]
    emit(notes, as_json, lambda: _rows(app, notes))
    mirror.tell_age([machine, *(each.machine for each in notes)])


@commands.command()
@click.argument("note_id", metavar="ID")
def get(app: App, note_id: NoteId, as_json: bool) -> None:
    """Show one note, open or closed."""
    note = machines.note(app, note_id)

    def lines() -> Iterator[str]:
        yield f"{note.id}  {naming.tab_label(app, machines.tab_of_note(note))}  {words.status(note.status)}"
        yield from [f"Held: {words.hold(note.hold_detail)}"] if note.hold else []
        yield from _remarks(note)
        yield f"\n{note.text}"
        yield from [f"\nCheck output:\n{note.check_output}"] if note.check_state == "failed" else []
        yield from _review_lines(note)
        yield from [f"\nResult:\n{note.result}"] if note.result else []
        if len(note.attempts) > 1 or any(each.outcome != "done" for each in note.attempts):
            yield "\nAttempts:"
            yield from table(map(_attempt, note.attempts))

    emit(note, as_json, lines)


@commands.command()
@click.argument("count", metavar="[N]", type=COUNT, default=20)
def history(app: App, count: int, as_json: bool) -> None:
    """List the last N closed notes, newest first."""
    notes = note_views.history(app, count)
    if elsewhere := machines.gathered(app, "/api/history", note_views.NoteView, limit=min(count, _MAX_HISTORY)):
        notes = sorted(notes + elsewhere, key=lambda note: -machines.moment_of(note.closed_at))[:count]
    emit(notes, as_json, lambda: _rows(app, notes))


@commands.command("results")
@click.argument("target", metavar="[T]", required=False)
@click.option("--all", "with_read", is_flag=True, help="Also the latest of those that have been read.")
@click.option("--mark-read", is_flag=True, help="Count the ones shown as read.")
def show_results(app: App, target: str | None, with_read: bool, mark_read: bool, as_json: bool) -> None:
    """Show what happened while you were away: the unread results, newest first."""
    from thenq.services.notes import results

    tab = session_id_of(app, target) if target else None
    machine, limit = machine_of(tab), 50 if with_read else 1000
    notes = note_views.with_session_labels(
        app, [] if machine else results.latest(app, limit, tab, only_unread=not with_read)
    )
    if machine or tab is None:
        query = {"session": tab, "limit": limit, "unread": str(not with_read).lower()}
        notes += machines.gathered(app, "/api/results", note_views.NoteView, machine, **query)
        notes.sort(key=lambda note: -machines.moment_of(note.ended_at))

    def lines() -> Iterator[str]:
        for note in notes:
            took = span(note.duration or 0)
            yield f"{note.id}  {note.session_label}  {words.status(note.status)} after {took}  {_title(note)}"
            yield from (f"    [{each}]" for each in _review_remarks(note))
            yield from (f"    ! {each}" for each in note.warnings)
            yield from (f"    {line}" for line in (note.result or "").splitlines())
            yield from (f"    {'deleted' if each.deleted else 'changed'}: {each.path}" for each in note.files)
            yield ""

    emit(notes, as_json, lines if notes else lambda: ["No results." if with_read else "No unread results."])
    if mark_read:
        results.mark_read(app, (note.id for note in notes if note.machine is None))
        if elsewhere := [note.id for note in notes if note.machine]:
            client.post("/api/results/read", {"notes": elsewhere})


@commands.command()
@click.option("--json", is_flag=True, hidden=True, expose_value=False)
def export(app: App) -> None:
    """Print every note as a line of JSON: the open ones in queue order, then the closed ones, oldest first."""
    sys.stdout.buffer.writelines(msgspec.json.encode(note) + b"\n" for note in note_views.every_note(app))
    sys.stdout.buffer.flush()


def _rows(app: App, notes: list[note_views.NoteView]) -> list[str]:
    labels = {tab: naming.tab_label(app, tab) for tab in set(map(machines.tab_of_note, notes))}
    return table(
        (
            note.id,
            labels[machines.tab_of_note(note)],
            words.status(note.status) + (f" {clock(note.closed_at)}" if note.closed_at else ""),
            ("★ " if note.starred else "") + _title(note) + "".join(f"  [{each}]" for each in _row_remarks(note)),
        )
        for note in notes
    )


def _title(note: note_views.NoteView) -> str:
    return summary_of(title_of(note.text))


def _row_remarks(note: note_views.NoteView) -> list[str]:
    # That it is parked is among its remarks already.
    is_held = note.hold not in (None, "parked")
    return _remarks(note) + ([words.hold(note.hold_detail).removesuffix(".")] if is_held else [])


def _attempt(attempt: note_views.AttemptView) -> tuple[str, ...]:
    outcome = (
        "unknown" if attempt.outcome == "unknown" else words.status(attempt.outcome)
    ) + ", a retry" * attempt.retry
    said = [attempt.cause and words.cause(attempt.cause), summary_of(attempt.result or "")]
    return str(attempt.number), clock(attempt.sent_at or ""), outcome, " ".join(filter(None, said))


def _remarks(note: note_views.NoteView) -> list[str]:
    broken = note.awaited and note.awaited.status in ("deleted", "cut_short") and words.status(note.awaited.status)
    remarks = [
        note.marked_done and "marked done",
        note.author and f"added by {note.author}",
        note.project and f"project {summary_of(note.project)}",
        note.missing and f"did not arrive: {summary_of(note.missing)}",
        note.parked and "parked",
        note.at and f"at {clock(note.at)}",
        note.after and f"after {note.after}" + (f", which was {broken}" if broken else ""),
        note.fresh and "fresh context",
        note.check and f"check{' ' + note.check_state if note.check_state else ''}: {summary_of(note.check)}",
        note.verify and not note.verification and f"verify: {summary_of(note.verify)}",
    ]
    return [each for each in remarks if isinstance(each, str)] + _review_remarks(note)


def _review_remarks(note: note_views.NoteView) -> list[str]:
    change, verification = note.change, note.verification
    remarks = [
        change and change.lines_added + change.lines_removed and f"+{change.lines_added} -{change.lines_removed}",
        verification and f"verify {verification.state}: {summary_of(verification.command)}",
        change and change.undone and "undone",
        change and change.commit and f"committed as {change.commit[:8]}",
    ]
    return [each for each in remarks if isinstance(each, str)]


def _review_lines(note: note_views.NoteView) -> Iterator[str]:
    yield from (f"\n{each}" for each in note.warnings)
    if note.verification and note.verification.runs and not (run := note.verification.runs[-1]).passed:
        yield f"\nVerify output:\n{run.output}"
