"""A remote's log, copied into this machine's, so that `thenq log` and `thenq events` tell of all machines."""

from typing import cast, get_args

from thenq.core.ids import IDEABOX, NoteId, SessionId
from thenq.core.machines import machine_of
from thenq.core.remotes.messages import MAX_EVENTS, Event, Logged
from thenq.services.app import App
from thenq.services.remotes.adoption import Adoption
from thenq.services.views import log_views
from thenq.store import log
from thenq.store.log import Entry

_KINDS = {*get_args(log.Kind), *get_args(log.Happening)} - {"gap"}
_SUMMARY_CHARS, _REASON_CHARS = 300, 2000


def after(app: App, number: int) -> list[Logged]:
    """On the far side."""
    entries = app.log.after(number)[-log.KEPT_OF_REMOTES :]
    batches = (entries[start : start + MAX_EVENTS] for start in range(0, len(entries), MAX_EVENTS))
    return [Logged(batch[-1][0], [Event(*each) for _, each in batch if _is_news(app, each)]) for batch in batches]


def copy(app: App, machine: str, adoption: Adoption, logged: Logged) -> None:
    """On the near side. The place to go on from is saved with them, so each is copied once."""
    entries = [entry for event in logged.events if (entry := _entry(app, adoption, event))]
    with app.database.transaction(durable=False):
        app.log.add_of_remote(entries)
        app.remotes.save_last_event(machine, logged.last)


def _is_news(app: App, entry: Entry) -> bool:
    """What its own remotes do is not, nor that a note was added, where the near side has added it."""
    if entry.kind == "added" and entry.note is not None and (note := app.notes.find(entry.note)):
        return note.offered_as is None and not machine_of(note.tab)
    return not machine_of(entry.session)


def _entry(app: App, adoption: Adoption, event: Event) -> Entry | None:
    if event.kind not in _KINDS:
        return None
    entry = Entry(
        event.at,
        SessionId(adoption.session_id(event.session or IDEABOX)),
        NoteId(adoption.own_id(event.note)) if event.note else None,
        event.summary and event.summary[:_SUMMARY_CHARS],
        cast(log.Kind, event.kind),
        event.reason and event.reason[:_REASON_CHARS],
    )
    try:
        log_views.message_of(app, entry)
    except KeyError:
        # A later release may have more holds and routes.
        return None
    return entry if machine_of(entry.session) else None
