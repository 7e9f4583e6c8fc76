"""What far answers for near's tray, notifications and terminal."""

from msgspec import Struct

from thenq.core.ids import PlanId, SessionId
from thenq.server.site import Routes
from thenq.services.app import App
from thenq.services.attention import terminal
from thenq.services.remotes import reports
from thenq.services.remotes.terminal import pane_of

link_routes = Routes("link_desktop", "/link")


class Wanted(Struct):
    # Their ids, with commas between them. None: all.
    plans: str | None = None


@link_routes.get("/sessions/<session_id>/alert")
def alert(app: App, session_id: SessionId) -> object:
    return reports.of_session(app, session_id)


@link_routes.get("/shared")
def shared(app: App, query: Wanted) -> object:
    only = None if query.plans is None else [PlanId(each) for each in query.plans.split(",") if each]
    return reports.of_shared(app, only)


@link_routes.post("/sessions/<session_id>/select")
def select(app: App, session_id: SessionId) -> None:
    terminal.select(pane_of(app, session_id))
