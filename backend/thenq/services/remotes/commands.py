"""Near's side of the commands that name something on a remote. What they print as JSON is checked and adopted."""

from typing import Any

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from thenq.core.errors import ThenqError
from thenq.core.machines import Place
from thenq.core.malformed import MALFORMED
from thenq.services.plans.plan_views import OrderedItemView, PlanView, StartedPlanView
from thenq.services.projects import project_views as projects
from thenq.services.projects.config_check import Finding
from thenq.services.remotes import files
from thenq.services.remotes.command_runs import ASKS, MAX_OUTPUT_BYTES, SECONDS, Call, Ran
from thenq.services.remotes.machine import Machine
from thenq.services.views.note_views import NoteView
from thenq.services.views.request_views import RequestView
from thenq.services.views.review_views import ReviewView
from thenq.services.views.session_views import SessionView
from thenq.services.workspace.workspace_views import Todo

_STATUSES = (0, 1, 2, 3, 4, ASKS)


class _Reply(NoteView, kw_only=True):
    question: str | None


class _Auto(Struct):
    directory: Place
    auto: bool


class _Folder(Struct):
    path: Place


class _Trust(_Folder):
    lines: list[str]
    skipped: list[Place] = []
    runs: list[projects.HookRun] = []


class _RemovedPlan(Struct):
    kept: list[Place]


_OF_NOTES = ("edit", "conditions", "move", "done", "delete", "restore", "undo", "redo", "commit")
# What each command may print with --json. The first that fits counts.
_VIEWS: dict[str, tuple[Any, ...]] = {
    **dict.fromkeys((*_OF_NOTES, "send", "resend", "send-output", "todo send"), (NoteView,)),
    **dict.fromkeys(("approve", "deny"), (RequestView,)),
    **dict.fromkeys(("pool join", "pool leave"), (SessionView,)),
    **dict.fromkeys(("todo start", "todo show", "todo confirm"), (Todo,)),
    **dict.fromkeys(("plan stop", "plan go-on", "plan retry", "plan skip"), (PlanView,)),
    "config check": (list[Finding],),
    "diff": (ReviewView,),
    "reply": (_Reply, RequestView),
    "auto": (_Auto,),
    "new": (projects.Started,),
    "presets": (list[projects.Preset],),
    "conversations": (list[projects.Conversation],),
    "restore-sessions": (list[projects.Restored], list[projects.Restorable]),
    "project add": (projects.Project, list[projects.Project]),
    "project remove": (_Folder,),
    "trust": (_Trust, list[projects.Trusted]),
    "worktree list": (list[projects.Worktree],),
    "worktree add": (projects.Created,),
    "worktree merge": (projects.Aborted, projects.Merged),
    "worktree remove": (projects.Removal,),
    "finish": (projects.Finish,),
    "plan run": (StartedPlanView, list[OrderedItemView]),
    "plan remove": (_RemovedPlan,),
}
# Their input is a note's text, which may name files.
_WITH_FILES = ("edit", "reply", "new")


def run(machine: Machine, call: Call, *, as_json: bool) -> Ran:
    if call.command in _WITH_FILES:
        call = replace(call, input=files.carried(machine, call.input))
    ran: Ran = machine.call("POST", "/link/command", call, answer=Ran, seconds=SECONDS)
    if len(ran.output) > MAX_OUTPUT_BYTES:
        raise _unreadable(machine)
    ran.status = ran.status if ran.status in _STATUSES else 1
    if as_json and ran.output and ran.status != ASKS:
        ran.output = msgspec.json.encode(_adopted(machine, ran.output, _VIEWS.get(call.command, ()))) + b"\n"
    return ran


def _adopted(machine: Machine, output: bytes, kinds: tuple[Any, ...]) -> object:
    for kind in kinds:
        try:
            value = msgspec.json.decode(output, type=kind)
        except MALFORMED:
            continue
        return machine.adopt(value, kind)
    raise _unreadable(machine)


def _unreadable(machine: Machine) -> ThenqError:
    return ThenqError(
        "The command has run on {machine}, but its answer cannot be read. Update thenq on both machines.",
        machine=machine.name,
    )
