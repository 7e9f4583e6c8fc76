"""A project's pool as scripts and the page see it. Fields may be added, never renamed or dropped."""

from pathlib import PurePath

from msgspec import Struct

from thenq.core.ids import SessionId, pool_tab
from thenq.core.machines import Place
from thenq.services.app import App
from thenq.services.delivery import pool_members
from thenq.services.views import note_views
from thenq.services.views.note_views import NoteView
from thenq.store import shared_tabs


class PoolView(Struct):
    # The project's main checkout.
    directory: Place
    name: str
    # The running sessions that have joined it.
    members: list[SessionId]
    # Those that no session has taken yet, in queue order.
    notes: list[NoteView]


def every_pool(app: App) -> list[PoolView]:
    """Those with a member or a waiting note."""
    prefix = pool_tab("")
    with_notes = {
        tab.removeprefix(prefix) for tab in shared_tabs.with_open_notes(app.database) if tab.startswith(prefix)
    }
    joined = {each.queue.pool for each in app.sessions.live() if each.queue.pool}
    return [_view(app, root) for root in sorted(with_notes | joined)]


def _view(app: App, root: str) -> PoolView:
    tab = pool_tab(root)
    members = [each.id for each in pool_members.of(app, tab)]
    return PoolView(root, PurePath(root).name or root, members, note_views.open_notes(app, tab))
