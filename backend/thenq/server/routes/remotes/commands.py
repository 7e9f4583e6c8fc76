"""Routes for commands that name something on a remote: near's for the command line, and far's for the link."""

from msgspec import Struct

from thenq.core.ids import NoteId
from thenq.core.sessions import targets
from thenq.server.site import Routes
from thenq.services.app import App
from thenq.services.plans import awaiting
from thenq.services.plans.awaiting import Awaited
from thenq.services.remotes import command_runs, commands
from thenq.services.remotes.command_runs import Call
from thenq.services.remotes.machines import Machines
from thenq.services.sessions import discovery, naming
from thenq.services.views import note_views, session_views
from thenq.services.views.note_views import NoteView
from thenq.services.views.session_views import SessionView

private_routes, link_routes = Routes("commands", "/remotes/<name>"), Routes("link_commands", "/link")
_ASK_SECONDS = 5


class Forwarded(Struct):
    call: Call
    as_json: bool


class Target(Struct):
    target: str


class Id(Struct):
    id: NoteId


class Ids(Struct):
    ids: list[str]


@private_routes.post("/command")
def run_there(machines: Machines, name: str, body: Forwarded) -> object:
    return commands.run(machines.get(name), body.call, as_json=body.as_json)


@private_routes.post("/target")
def resolve_there(machines: Machines, name: str, body: Target) -> object:
    return machines.get(name).call("POST", "/link/target", body, answer=SessionView, seconds=_ASK_SECONDS)


@private_routes.post("/note")
def read_there(machines: Machines, name: str, body: Id) -> object:
    return machines.get(name).call("POST", "/link/note", body, answer=NoteView)


@private_routes.post("/outcomes")
def outcomes_there(machines: Machines, name: str, body: Ids) -> object:
    return machines.get(name).call("POST", "/link/outcomes", body, answer=list[Awaited], seconds=_ASK_SECONDS)


@link_routes.post("/command")
def run(body: Call) -> object:
    return command_runs.run(body)


@link_routes.post("/target")
def resolve(app: App, body: Target) -> object:
    """As a command in the home folder would."""
    discovery.catch_up(app)
    is_relative = targets.is_path(body.target) and not body.target.startswith(("/", "~"))
    return session_views.of(app, naming.resolve(app, f"~/{body.target}" if is_relative else body.target))


@link_routes.post("/note")
def read(app: App, body: Id) -> object:
    return note_views.of(app, app.notes.get(body.id))


@link_routes.post("/outcomes")
def outcomes(app: App, body: Ids) -> object:
    awaiting.require_known(app, body.ids)
    return awaiting.read(app, body.ids)
