"""This machine's copy of a remote's sessions and open notes, which its feed keeps current."""

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from thenq.core.ids import IDEABOX, NoteId, SessionId, pool_tab
from thenq.core.malformed import MALFORMED
from thenq.services.views.note_views import NoteView
from thenq.services.views.pool_views import PoolView
from thenq.services.views.session_views import SessionView
from thenq.store import remotes
from thenq.system import files

MAX_SESSIONS = 500
MAX_NOTES = 20_000
MAX_BYTES = 48 << 20


class WholeState(Struct, tag="state"):
    sessions: list[SessionView]
    notes: list[NoteView]
    problems: list[str]
    paused: bool
    restorable: int
    hooked: bool
    pools: list[PoolView]


class TabChange(Struct, tag="tab"):
    session: SessionView | None
    notes: list[NoteView]
    order: list[NoteId] | None


class SharedChange(Struct, tag="shared"):
    tab: str
    # All of them, after a change to one.
    pools: list[PoolView] | None = None


class OverLimitError(ValueError):
    pass


class Mirror(Struct, frozen=True):
    """It is replaced and never changed, so that readers need no lock."""

    sessions: dict[SessionId, SessionView] = {}
    # In queue order, by tab.
    notes: dict[SessionId, list[NoteView]] = {}
    pools: list[PoolView] = []
    faults: list[str] = []
    paused: bool = False
    restorable: int = 0
    hooked: bool = True
    # What each tab takes, as JSON.
    sizes: dict[SessionId, int] = {}

    @classmethod
    def of(cls, state: WholeState) -> "Mirror":
        sessions = {each.id: each for each in state.sessions}
        notes: dict[SessionId, list[NoteView]] = {tab: [] for tab in [*sessions, IDEABOX]}
        for note in state.notes:
            notes.get(note.session or IDEABOX, []).append(note)
        sizes = {tab: _size(sessions.get(tab), listed) for tab, listed in notes.items()}
        faults = [each[:1000] for each in state.problems[:20]]
        return cls(sessions, notes, [], faults, state.paused, state.restorable, state.hooked, sizes).with_pools(
            state.pools
        )

    def with_pools(self, pools: list[PoolView]) -> "Mirror":
        return replace(
            self, pools=pools, sizes={**self.sizes, pool_tab(""): len(msgspec.json.encode(pools))}
        )._checked()

    def changed(self, change: TabChange) -> "Mirror":
        tab = change.session.id if change.session else IDEABOX
        before = {note.id: note for note in self.notes.get(tab, ())}
        known = before | {note.id: note for note in change.notes if (note.session or IDEABOX) == tab}
        order = before if change.order is None else dict.fromkeys(change.order)
        notes = [known[each] for each in order if each in known]
        return replace(
            self,
            sessions={**self.sessions, tab: change.session} if change.session else self.sessions,
            notes={**self.notes, tab: notes},
            sizes={**self.sizes, tab: _size(change.session, notes)},
        )._checked()

    def _checked(self) -> "Mirror":
        count = sum(map(len, self.notes.values())) + sum(len(pool.notes) + 1 for pool in self.pools)
        if len(self.sessions) > MAX_SESSIONS or count > MAX_NOTES or sum(self.sizes.values()) > MAX_BYTES:
            raise OverLimitError
        return self


class Saved(Struct):
    """What is shown after a restart, until the machine has answered."""

    mirror: Mirror = Mirror()
    version: str | None = None
    heard_at: float | None = None


def save(name: str, saved: Saved) -> None:
    files.write_whole(remotes.mirror_file(name), msgspec.json.encode(saved))


def load(name: str) -> Saved:
    """Empty if there is none, or another release wrote it."""
    try:
        return msgspec.json.decode(files.read(remotes.mirror_file(name)), type=Saved)
    except (OSError, *MALFORMED):
        return Saved()


def _size(session: SessionView | None, notes: list[NoteView]) -> int:
    return len(msgspec.json.encode((session, notes)))
