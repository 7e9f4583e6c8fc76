"""Applying a remote's feed to its mirror, at a limited rate."""

import time

import msgspec

from thenq.core.ids import IDEABOX, PlanId, SessionId, plan_of_tab, plan_tab, pool_tab
from thenq.core.rate import Rate
from thenq.services.app import App
from thenq.services.remotes.adoption import Adoption
from thenq.services.remotes.mirror import MAX_NOTES, Mirror, OverLimitError, SharedChange, TabChange, WholeState
from thenq.services.remotes.owners import Owners
from thenq.services.views.pool_views import PoolView

# After either, every page here is sent, or asks for, far more than the message held.
MAX_STATES_A_SECOND, MAX_SHARED_CHANGES_A_SECOND = 10, 100
_MAX_TAB_CHARS = 5000


class FeedReader:
    def __init__(self, app: App, machine: str, owners: Owners, mirror: Mirror) -> None:
        self._app, self._machine, self._owners, self.mirror = app, machine, owners, mirror
        self._whole_states, self._shared_changes = Rate(MAX_STATES_A_SECOND, 1), Rate(MAX_SHARED_CHANGES_A_SECOND, 1)
        for notes in (*mirror.notes.values(), *(pool.notes for pool in mirror.pools)):
            for note in notes:
                owners.claim(machine, note.id)

    def take(self, message: bytes) -> SessionId | None:
        """Returns the tab that has changed, or None after a whole state."""
        change = msgspec.json.decode(message, type=WholeState | TabChange | SharedChange)
        before, adoption, tab = self.mirror, Adoption(self._machine, self._owners), None
        if isinstance(change, SharedChange):
            _await_turn(self._shared_changes)
            if change.pools is not None:
                self.mirror = before.with_pools(adoption.of(change.pools, list[PoolView]))
            return _shared_tab(adoption, SessionId(change.tab[:_MAX_TAB_CHARS]))
        if len(change.notes) > MAX_NOTES:
            raise OverLimitError
        if isinstance(change, WholeState):
            _await_turn(self._whole_states)
            self.mirror = Mirror.of(adoption.of(change, WholeState))
        else:
            adopted: TabChange = adoption.of(change, TabChange)
            self.mirror, tab = before.changed(adopted), adopted.session.id if adopted.session else IDEABOX
        self._remember_labels(before)
        return tab

    def _remember_labels(self, before: Mirror) -> None:
        labels = {tab: each.label for tab, each in self.mirror.sessions.items()}
        if any(tab not in before.sessions or before.sessions[tab].label != label for tab, label in labels.items()):
            with self._app.database.transaction(durable=False):
                self._app.remotes.save_labels(self._machine, labels)


def _shared_tab(adoption: Adoption, tab: SessionId) -> SessionId:
    if (plan := plan_of_tab(tab)) is not None:
        return plan_tab(PlanId(adoption.own_id(plan)))
    return pool_tab(adoption.place(tab.removeprefix(pool_tab(""))))


def _await_turn(rate: Rate) -> None:
    while pause := rate.take(time.monotonic()):
        time.sleep(pause)
