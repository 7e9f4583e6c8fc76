"""What a feed tells of. A page gets all machines, and another machine gets only this one."""

from msgspec.structs import asdict, replace

from thenq.core.ids import IDEABOX, SessionId, is_pool_tab
from thenq.core.machines import machine_of
from thenq.services.app import App
from thenq.services.remotes.machines import Machines
from thenq.services.views import note_views, pool_views, session_views, state_view
from thenq.services.views.machine_views import MachineView
from thenq.services.views.note_views import NoteView
from thenq.services.views.pool_views import PoolView
from thenq.services.views.session_views import SessionView
from thenq.services.views.state_view import StateView
from thenq.store import hook_installs


class Source:
    def __init__(self, app: App) -> None:
        self._app = app

    def begin(self) -> None:
        """On the feed's thread."""

    def state(self) -> StateView:
        return state_view.of(self._app)

    def session(self, tab: SessionId) -> SessionView | None:
        session = self._app.sessions.find_shown(tab)
        return session_views.of(self._app, session) if session else None

    def notes(self, tab: SessionId) -> list[NoteView]:
        return note_views.open_notes(self._app, tab)

    def machines(self) -> list[MachineView]:
        return []

    def shared(self, tab: SessionId) -> dict[str, object]:
        """What goes with the news that a pool or a plan has changed."""
        return {}


class AllMachines(Source):
    def __init__(self, app: App, machines: Machines) -> None:
        super().__init__(app)
        self._machines = machines

    def state(self) -> StateView:
        # Or a note that moves between the two lists meanwhile would be in both, or in neither.
        with self._app.database.held_still():
            state = super().state()
            state.sessions += self._machines.sessions()
            state.notes += self._machines.notes()
            state.machines = self.machines()
        return state

    def session(self, tab: SessionId) -> SessionView | None:
        return self._machines.find_session(tab) if machine_of(tab) else super().session(tab)

    def notes(self, tab: SessionId) -> list[NoteView]:
        own = [] if machine_of(tab) else super().notes(tab)
        return [*own, *self._machines.notes(tab)] if tab == IDEABOX or machine_of(tab) else own

    def machines(self) -> list[MachineView]:
        return self._machines.views()


class _SharedState(StateView, kw_only=True):
    hooked: bool
    pools: list[PoolView]


class ThisMachine(Source):
    """In the language of the user at the other end. Its settings stay here."""

    def __init__(self, app: App, language: str) -> None:
        super().__init__(app)
        self._language = language

    def begin(self) -> None:
        self._app.speak(self._language)

    def state(self) -> StateView:
        fields = asdict(replace(super().state(), settings={}, last_used=None))
        return _SharedState(**fields, hooked=bool(hook_installs.load()), pools=pool_views.every_pool(self._app))

    def shared(self, tab: SessionId) -> dict[str, object]:
        return {"pools": pool_views.every_pool(self._app)} if is_pool_tab(tab) else {}
