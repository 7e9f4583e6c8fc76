"""The rows of a restored store. In doubt it chooses so that nothing is sent."""

from collections.abc import Iterator
from contextlib import suppress

from msgspec.structs import replace

from thenq.core.errors import StorageError
from thenq.core.ids import SessionId
from thenq.core.machines import machine_of
from thenq.core.notes import lifecycle
from thenq.core.notes.note import WAITING, Note
from thenq.core.sessions import turns
from thenq.core.sessions.events import Exited
from thenq.core.sessions.session import Process, Session
from thenq.store import choices, documents, log, notes, sessions
from thenq.store.evidence import Evidence
from thenq.store.journal import Row
from thenq.store.todo_links import Link

# These grant nothing, so an old value does no harm.
_HARMLESS = (*choices.PASSING, choices.PAUSED, "project:", "lost-worktree:", "ccdo:")


def build(evidence: Evidence, now: float, *, current_from: int | None) -> tuple[dict[str, list[Row]], list[str]]:
    """The rows by table, and the waiting notes that may have been sent since.

    `current_from` is the number of the store in use, if that is sound and lacks nothing.
    """
    tabs, found, unconfirmed = _sessions(evidence, now, current_from), {}, []
    for key, row, is_sure, _ in _rows(evidence, "notes"):
        note = documents.decode_one(row[-1], Note)
        if note.status in WAITING and not is_sure:
            note = lifecycle.moved(note, "doubt", now)
            unconfirmed.append(key)
        if machine_of(note.tab):
            # One that was kept for a remote is transferred by its id, which is harmless to repeat.
            note = note if is_sure else replace(note, session=None, pool=None, in_transfer=False)
        elif note.session is not None and note.session not in tabs:
            note = replace(_without_agent(note, now), session=None, pool=None)
        elif note.session is not None and tabs[note.session].ended and tabs[note.session].place.process is None:
            note = _without_agent(note, now)
        found[key] = note
    memory = {
        key: row
        for key, row, is_sure, _ in _rows(evidence, "memory")
        if (is_sure or key.startswith(_HARMLESS)) and _notes_named(*row) <= found.keys()
    }
    if not evidence.is_complete:
        # Pause all may have been pressed, or Auto switched off where the default is on.
        memory[choices.PAUSED] = (choices.PAUSED, "all")
    rows: dict[str, list[Row]] = {
        "sessions": [sessions.row_of(each) for each in sorted(tabs.values(), key=lambda each: each.created_at)],
        "notes": [notes.row_of(each) for each in found.values()],
        "auto": [(key, row[1] and is_sure) for key, row, is_sure, _ in _rows(evidence, "auto")],
        "memory": list(memory.values()),
        "log": list(_log(evidence, now)),
    }
    return rows, unconfirmed


def _rows(evidence: Evidence, table: str) -> Iterator[tuple[str, Row, bool, int]]:
    """Each with its key, whether it is surely the latest, and the number of its transaction."""
    for key, word in evidence.versions[table].items():
        if word.row is not None:
            yield key, word.row, evidence.is_sure(word), word.number


def _log(evidence: Evidence, now: float) -> Iterator[Row]:
    """Scripts go on from an entry's number, so it changes only where two stores have used the same."""
    last = 0
    for number, *entry in evidence.log:
        yield (last := max(number, last + 1)), *entry
    yield log.gap_row(last, now)


def _sessions(evidence: Evidence, now: float, current_from: int | None) -> dict[SessionId, Session]:
    tabs: dict[SessionId, Session] = {}
    taken: set[Process] = set()
    for _, row, is_sure, number in sorted(_rows(evidence, "sessions"), key=lambda row: -row[3]):
        # A row that was corrupt in the database can have reached the journal with one of its notes.
        with suppress(StorageError):
            session = documents.decode_session(row[-1])
            session = session if number == current_from else _as_stale(session, is_sure=is_sure)
            if session.place.process in taken:
                # A store that began afresh has given the agent a tab too, and two would both type into it.
                session = turns.apply(session.started().with_place(process=None), Exited("quit", at=now), now)
            taken.update(filter(None, [session.place.process]))
            tabs[session.id] = session
    return tabs


def _notes_named(key: str, value: str) -> set[str]:
    """A TODO.md's schedule cannot do without its note."""
    return {each.note for each in documents.decode_one(value, Link).schedules} if key.startswith("todo:") else set()


def _as_stale(session: Session, *, is_sure: bool) -> Session:
    """Its turns since then are read from its transcript, as after a restart. Without one, its queue is held."""
    session = session.with_queue(overrides={}, obstacle=None).with_turn(requests=(), status="unknown")
    if session.ended or session.report is not None or (is_sure and session.conversation.transcript is not None):
        return session
    return session.with_outcome(pause=session.outcome.pause or "unread")


def _without_agent(note: Note, now: float) -> Note:
    if note.status == "armed":
        return lifecycle.moved(note, "call_back", now)
    return lifecycle.cut(note, "exited", now) if note.status in ("running", "verifying") else note
