"""Routes that add, list and remove machines, and that tell a command what they have."""

from msgspec import Struct

from thenq.core.machines import bare
from thenq.core.remotes.remote import Remote
from thenq.server.site import Routes
from thenq.services.remotes.machines import Machines

routes, private_routes = Routes("machines", "/api/remotes"), Routes("mirror", "/remotes")


class Owner(Struct):
    machine: str | None
    id: str


@routes.get("")
def list_machines(machines: Machines) -> object:
    return machines.views()


@routes.post("")
def add(machines: Machines, body: Remote) -> object:
    return machines.view(machines.add(body))


@routes.delete("/<name>")
def remove(machines: Machines, name: str) -> object:
    return machines.remove(name)


@routes.post("/<name>/connect")
def connect(machines: Machines, name: str) -> None:
    machines.get(name).try_now()


@private_routes.get("/state")
def state(machines: Machines) -> object:
    return {"machines": machines.views(), "sessions": machines.sessions(), "notes": machines.notes()}


@private_routes.get("/owner/<an_id>")
def owner(machines: Machines, an_id: str) -> object:
    machine = machines.owner_of(an_id)
    return Owner(machine.name if machine else None, bare(an_id))
