"""The log as scripts and the page see it."""

from msgspec import Struct

from thenq.core.ids import NoteId, SessionId
from thenq.core.time_format import iso
from thenq.core.wording import Recorded
from thenq.services.app import App
from thenq.services.sessions import naming
from thenq.store.log import Entry


class LogEntryView(Struct):
    at: str
    session: SessionId | None
    label: str | None
    note: NoteId | None
    # The first line of the note, or the request that a verifier judged.
    summary: str | None
    kind: str
    # The hold for `held`, the route for `sent`, a verifier's words.
    reason: str | None
    message: str


class EventView(Struct):
    # It rises from each event to the next, though not always by one.
    seq: int
    time: str
    kind: str
    session: SessionId | None
    note: NoteId | None
    summary: str | None
    reason: str | None
    message: str


def events(app: App, since: int) -> list[EventView]:
    return [
        EventView(
            seq, iso(each.at), each.kind, each.session, each.note, each.summary, each.reason, message_of(app, each)
        )
        for seq, each in app.log.after(since)
    ]


def latest(app: App, limit: int, session_id: SessionId | None = None) -> list[LogEntryView]:
    entries = app.log.latest(limit, session_id)
    labels = naming.labels_of(app, {entry.session for entry in entries})
    return [
        LogEntryView(iso(entry.at), entry.session, labels.get(entry.session), *entry[2:], message_of(app, entry))
        for entry in entries
    ]


def message_of(app: App, entry: Entry) -> str:
    if entry.note is None or entry.kind == "landed":
        # A verifier's own words or its failure, or a commit.
        return app.text(f"log.{entry.kind}", reason=Recorded(entry.reason or "")).strip()
    table = "hold" if entry.kind == "held" else "route"
    return app.text(f"log.{entry.kind}", reason=entry.reason and app.text(f"{table}.{entry.reason}"))
