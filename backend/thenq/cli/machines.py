"""What a command knows of the remotes: their sessions and open notes, and their answers to a request."""

import posixpath
import time
from collections.abc import Iterable
from datetime import datetime
from typing import TYPE_CHECKING, Any
from urllib.parse import urlencode

import msgspec
from msgspec import Struct

from thenq.cli import client
from thenq.cli.output import warn
from thenq.core.errors import NotFoundError, ThenqError, UnreachableError
from thenq.core.ids import IDEABOX, NoteId, SessionId
from thenq.core.machines import bare, machine_of, on_machine
from thenq.core.sessions import targets
from thenq.core.sessions.session import Appearance, Pane, Place, Session
from thenq.core.time_format import span
from thenq.services.app import App
from thenq.services.plans import records
from thenq.services.views import note_views
from thenq.services.views.machine_views import MachineView
from thenq.services.views.note_views import NoteView
from thenq.services.views.session_views import SessionView
from thenq.system import threads

if TYPE_CHECKING:
    from thenq.services.views.pool_views import PoolView

# How long a list waits for a machine.
_LIST_SECONDS = 3
_CONNECT_SECONDS = 6


class Mirror(Struct):
    """As it was last heard. Reading it waits for no machine."""

    machines: list[MachineView] = []
    sessions: list[SessionView] = []
    # The machines' own, and then those that are kept here for them.
    notes: list[NoteView] = []

    def tell_age(self, names: Iterable[str | None] | None = None) -> None:
        wanted = {each.name for each in self.machines} if names is None else set(names)
        for machine in self.machines:
            if machine.name in wanted and machine.state != "online":
                age = f" What is shown of it is {age_of(machine.stale_since)} old." if machine.stale_since else ""
                warn(_out_of_reach(machine) + age)


def mirror(app: App, *, with_pools: bool = False) -> Mirror:
    """`with_pools`: also the notes that wait in the remotes' pools."""
    if not app.remotes.listed():
        return Mirror()
    # First, or a note that is being transferred could be in neither.
    kept = app.notes.kept()
    try:
        found = msgspec.convert(client.get("/remotes/state"), Mirror)
    except client.NotRunningError:
        from thenq.services.remotes.machines import Machines

        saved = Machines(app)
        found = Mirror(saved.views(), saved.sessions(), saved.notes())
    pooled = [note for pool in pools(app) for note in pool.notes] if with_pools else []
    there = {each.id: each for each in (*found.notes, *pooled) if each.machine}
    found.notes = [*there.values(), *(note_views.of(app, each) for each in kept if each.id not in there)]
    return found


def pools(app: App) -> list["PoolView"]:
    """Of every machine, this one first."""
    # Not at the top: they need git.
    from thenq.services.views.pool_views import PoolView, every_pool

    if not app.remotes.listed():
        return every_pool(app)
    try:
        return msgspec.convert(client.get("/api/pools"), list[PoolView])
    except client.NotRunningError:
        from thenq.services.remotes import lists
        from thenq.services.remotes.machines import Machines

        return lists.pools(app, Machines(app))


def connect(machine: str | None = None) -> None:
    """Starts the app if it is stopped, and gives its first try at the machine, or at all of them, a moment."""

    def has_tried() -> bool:
        return all(it["state"] != "connecting" for it in client.get("/api/remotes") if machine in (None, it["name"]))

    client.ensure_running()
    threads.until(has_tried, _CONNECT_SECONDS)


def label_of(session: SessionView) -> str:
    return session.label if session.machine is None else on_machine(session.machine, session.label)


def tab_of_note(note: NoteView) -> SessionId:
    """A remote's ideabox is `NAME:ideabox`."""
    tab = note_views.tab_of(note)
    return SessionId(on_machine(note.machine, tab)) if note.machine and tab == IDEABOX else tab


def moment_of(iso: str | None) -> float:
    return datetime.fromisoformat(iso).timestamp() if iso else 0


def age_of(iso: str) -> str:
    return span(time.time() - moment_of(iso))


def age_mark(session: SessionView) -> str:
    return f" ({age_of(session.stale_since)} ago)" if session.stale_since else ""


def resolve(app: App, machine: str, target: str) -> SessionId:
    """By the mirror, and for a miss by the machine, which also knows its folders and its newest agents."""
    if target == IDEABOX:
        return SessionId(on_machine(machine, target))
    known = mirror(app)
    sessions = [each for each in known.sessions if each.machine == machine]
    labels = {SessionId(bare(each.id)): each.label for each in sessions}
    folders = [posixpath.normpath(target)] if target.startswith("/") else []
    try:
        found = targets.resolve(target, folders, [_as_session(each) for each in sessions], labels)
    except NotFoundError:
        pass
    except ThenqError as error:
        meant = [each for each in sessions if f"\n  {bare(each.id)}  " in str(error)]
        raise ThenqError(error.words.template, target=on_machine(machine, target), listing=_listing(meant)) from None
    else:
        return SessionId(on_machine(machine, found.id))
    connect(machine)
    try:
        return SessionId(client.post(f"/remotes/{machine}/target", {"target": target})["id"])
    except NotFoundError:
        why = ""
    except UnreachableError:
        why = f", as far as is known while {machine} is out of reach"
    raise NotFoundError(
        "No session matches {target!r}{why}. The targets on {machine} are:\n  {machine}:ideabox{listing}",
        target=on_machine(machine, target),
        why=why,
        machine=machine,
        listing=_listing(sessions),
    )


def by_plain_id(app: App, target: str, miss: NotFoundError) -> SessionId:
    """For a target that nothing here matches. A remote's own hints name its sessions by their plain ids."""
    sessions = mirror(app).sessions
    found = [each.id for each in sessions if bare(each.id) == target]
    if len(found) != 1:
        raise NotFoundError("{miss}{listing}", miss=miss, listing=_listing(sessions))
    return found[0]


def owner_of(app: App, name: str) -> tuple[str | None, str]:
    """The remote that has a note or a plan, and its id there. None if it is here, or nowhere."""
    stored = app.notes.find(NoteId(name))
    # One that is kept may be leaving at this moment, which the app waits for.
    is_here = stored is not None and not (machine_of(stored.tab) and client.is_running())
    if is_here or not app.remotes.listed() or records.find(app, name):
        return None, name
    if app.remotes.has(machine := name.partition(":")[0].lower()) and ":" in name:
        # One that is still kept here is this machine's.
        name = name.partition(":")[2]
        kept = app.notes.find(NoteId(name))
        return None if kept and machine_of(kept.tab) == machine else machine, name
    if not name.isascii() or not name.replace("-", "").isalnum():
        return None, name
    client.ensure_running()
    try:
        found = client.get(f"/remotes/owner/{name}")
    except UnreachableError:
        connect()
        found = client.get(f"/remotes/owner/{name}")
    return found["machine"], found["id"]


def note(app: App, note_id: str) -> NoteView:
    """Wherever it is. An open one needs no machine in reach."""
    if app.notes.find(NoteId(note_id)) is None:
        known = mirror(app, with_pools=True)
        for each in known.notes:
            if each.machine and note_id in (each.id, on_machine(each.machine, each.id)):
                known.tell_age([each.machine])
                return each
    machine, note_id = owner_of(app, note_id)
    return note_views.of(app, app.notes.get(NoteId(note_id))) if machine is None else note_on(machine, note_id)


def note_on(machine: str, note_id: str) -> NoteView:
    connect(machine)
    return msgspec.convert(client.post(f"/remotes/{machine}/note", {"id": note_id}), NoteView)


def gathered(app: App, path: str, kind: Any, only: str | None = None, **query: object) -> list[Any]:
    """A list from each machine, side by side. One that is out of reach or slow is left out, with a warning."""
    names = [each.name for each in app.remotes.listed() if only in (None, each.name)]
    if not names:
        return []
    if only is not None:
        connect(only)
        return _ask(only, path, kind, query, client.ANSWER_SECONDS)
    if not client.is_running():
        warn(f"the app is not running, so this leaves out {', '.join(names)}. `thenq start` starts it.")
        return []
    from concurrent.futures import ThreadPoolExecutor

    with ThreadPoolExecutor(len(names)) as pool:
        answers = {name: pool.submit(_ask, name, path, kind, query, _LIST_SECONDS) for name in names}
    warn(*(f"{name} does not answer, so it is left out." for name, each in answers.items() if each.exception()))
    return [item for each in answers.values() if not each.exception() for item in each.result()]


def _ask(machine: str, path: str, kind: Any, query: dict[str, object], seconds: float) -> list[Any]:
    given = {name: value for name, value in query.items() if value is not None}
    answer = client.get(f"{path}?{urlencode({'machine': machine, **given})}", timeout=seconds)
    return [msgspec.convert(each, kind) for each in answer]


def _out_of_reach(machine: MachineView) -> str:
    if not client.is_running():
        return f"the app is not running, so {machine.name} is out of reach."
    return f"{machine.name} is {'not connected yet' if machine.state == 'connecting' else 'out of reach'}."


def _listing(sessions: list[SessionView]) -> str:
    return "".join(f"\n  {each.id}  {label_of(each)}  {each.cwd}" for each in sessions)


def _as_session(view: SessionView) -> Session:
    """As much of it as the rules for targets read."""
    return Session(
        id=SessionId(bare(view.id)),
        agent=view.agent,
        agent_name=view.agent_name,
        cwd=view.cwd,
        moved_from=view.project,
        created_at=0,
        since=0,
        report=view.report,
        life="ended" if view.state == "ended" else "running",
        appearance=Appearance(palette_color=view.color),
        place=Place(pane=Pane("", view.pane) if view.pane else None),
    )
