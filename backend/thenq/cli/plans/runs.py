"""`thenq plan`."""

import shlex
from collections.abc import Iterator
from pathlib import Path
from urllib.parse import quote

import click
import msgspec
from msgspec.structs import replace

from thenq.cli import client, machines
from thenq.cli.command import Group, standard_input
from thenq.cli.delivery.sending import as_called
from thenq.cli.output import emit, table, warn
from thenq.cli.projects.launch import caller_environment
from thenq.cli.store import Folder
from thenq.core.errors import ThenqError
from thenq.core.ids import NoteId, PlanId
from thenq.core.machines import machine_of, on_machine
from thenq.core.plans import checklist
from thenq.core.plans.plan import MAX_AGENTS
from thenq.services.app import App
from thenq.services.notes import authors
from thenq.services.plans import overview, proposal, records
from thenq.services.plans.plan_views import PlanItemView, PlanPreviewView, PlanView
from thenq.services.plans.source import Request
from thenq.store.catalog import english
from thenq.system import git, paths

commands = Group()
_SLOW_SECONDS = 600


@commands.group()
def plan() -> None:
    """Work through a Markdown checklist with several agents, and land each item on one branch."""


@plan.command()
@click.argument("file", metavar="FILE")
@click.option("--project", "-C", metavar="DIR", type=Folder(), help="The repository. Default: the file's, or this one.")
@click.option("--agents", metavar="N", type=click.IntRange(1, MAX_AGENTS), help="How many work at once. Default: 1.")
@click.option("--preset", metavar="P", help="How to start them.")
@click.option("--verify", metavar="CMD", help="It has to pass before an item lands. Default: the project's.")
@click.option("--into", metavar="BRANCH", help="Default: plan/ and the file's name.")
@click.option("--dry-run", is_flag=True, help="Show the order that was understood, and start nothing.")
def run(
    app: App,
    file: str,
    project: Path | None,
    agents: int | None,
    preset: str | None,
    verify: str | None,
    into: str | None,
    dry_run: bool,
    as_json: bool,
) -> None:
    """Start the plan, or go on with it, and print its id. FILE may be `-`, for standard input."""
    asked = replace(_request(file, project), agents=agents, preset=preset, verify=verify, into=into)
    asked = replace(asked, caller=authors.calling_session(app), environment=caller_environment())
    if dry_run:
        preview = proposal.preview(app, asked, english)
        emit(preview.items, as_json, lambda: _order(preview))
        warn(*preview.warnings)
        return
    client.ensure_running()
    started = client.post("/api/plans", asked, timeout=_SLOW_SECONDS)
    emit(started, as_json, lambda: [started["id"]])
    warn(*started["warnings"])
    if not as_json:
        warn(f"Its items land on {started['branch']}. To follow it: thenq plan show {started['id']}")


@plan.command()
@click.argument("plan_id", metavar="[ID]", required=False)
def show(app: App, plan_id: str | None, as_json: bool) -> None:
    """Show a plan's items. Without ID: the newest plan's, and a line for each other."""
    is_running = client.refresh()
    if plan_id is None:
        views = [*overview.every(app, english), *machines.gathered(app, "/api/plans", PlanView)]
        views.sort(key=lambda view: -machines.moment_of(view.started_at))
        emit(views, as_json, lambda: _boards(views))
    else:
        views = [_plan(app, plan_id)]
        emit(views[0], as_json, lambda: _board(views[0]))
    if not is_running and any(view.state == "running" and not machine_of(view.directory) for view in views):
        warn("The app is stopped, so no plan goes on. `thenq start` starts it.")


@plan.command()
@click.argument("plan_id", metavar="ID")
def stop(app: App, plan_id: PlanId, as_json: bool) -> None:
    """Let the running items end, and start no more."""
    from thenq.services.plans import ending

    view = overview.of(app, ending.stop(app, plan_id), english)
    emit(view, as_json, lambda: [view.summary])


@plan.command()
@click.argument("plan_id", metavar="ID")
def remove(app: App, plan_id: PlanId, as_json: bool) -> None:
    """Quit its agents, and remove their worktrees and its board. Its branch stays."""
    records.get(app, plan_id)
    client.ensure_running()
    removed = client.post(f"/api/plans/{plan_id}", method="DELETE", timeout=_SLOW_SECONDS)
    emit(removed, as_json)
    warn(*(f"The worktree {path} stays. `thenq worktree remove` says why." for path in removed["kept"]))


def _item_command(action: str, summary: str) -> None:
    @plan.command(action.replace("_", "-"), help=summary)
    @click.argument("note_id", metavar="NOTE")
    def act(app: App, note_id: NoteId, as_json: bool) -> None:
        app.notes.get(note_id)
        client.ensure_running()
        view = client.post(f"/api/plans/items/{note_id}/{action}", as_called(app))
        emit(view, as_json, lambda: [view["summary"]])


_item_command("go_on", "Ask the agent of an item that was cut short to go on with it.")
_item_command("retry", "Start an item anew, from the plan's branch.")
_item_command("skip", "Leave an item out, so that those that wait for it can start.")


def piped_plan() -> str:
    with standard_input() as stream:
        text = stream.read(checklist.MAX_BYTES + 1)
    if text.encode(errors="replace").decode() != text:
        raise ThenqError("Standard input is not UTF-8 text. Convert it to UTF-8.")
    return text


def _plan(app: App, plan_id: str) -> PlanView:
    machine, plan_id = machines.owner_of(app, plan_id)
    if machine is None:
        return overview.of(app, records.get(app, plan_id), english)
    machines.connect(machine)
    return msgspec.convert(client.get(f"/api/plans/{quote(on_machine(machine, plan_id), safe=':')}"), PlanView)


def _request(file: str, project: Path | None) -> Request:
    if file == "-":
        return Request(directory=str(project or Path.cwd()), text=piped_plan())
    # As with git, a name is looked for in DIR first.
    path = project / file if project and (project / file).is_file() else paths.from_user(file).absolute()
    return Request(directory=str(project or git.root_above(path.parent) or Path.cwd()), file=str(path))


def _order(preview: PlanPreviewView) -> list[str]:
    rows = [(str(it.n), f"after {_ranges(it.after)}" if it.after else "at once", it.text) for it in preview.items]
    return table(rows) or ["No item is open."]


def _ranges(numbers: list[int]) -> str:
    """As `1-3, 5`."""
    firsts = [n for n in numbers if n - 1 not in numbers]
    lasts = [n for n in numbers if n + 1 not in numbers]
    return ", ".join(
        str(first) if first == last else f"{first}-{last}" for first, last in zip(firsts, lasts, strict=True)
    )


def _boards(views: list[PlanView]) -> list[str]:
    older = table((each.id, _words(each.state), _branch(each), each.summary) for each in views[1:])
    return [*_board(views[0]), *(["", "Other plans:", *older] if older else [])] if views else []


def _board(view: PlanView) -> Iterator[str]:
    labels = {each.session: each.label for each in view.agents}
    machine = machine_of(view.directory)
    yield f"{view.title}  ({view.id}, {_branch(view)}, {_words(view.state)})"
    yield view.summary
    yield ""
    yield from table(
        (str(it.n), it.note, _words(it.state), _remark(it, labels.get(it.session)), it.text) for it in view.items
    )
    hindered = [each for each in view.agents if each.problem and view.state != "done"]
    advice = [view.problem] if view.problem and all(each.problem != view.problem for each in hindered) else []
    advice += [f"{each.label}: {each.problem}" for each in hindered]
    for item in view.items:
        if item.reason:
            steps = (f"  thenq plan {action.replace('_', '-')} {item.note}" for action in item.actions)
            advice += [f"Item {item.n}: {item.reason}", *steps]
    if view.state in ("needs_you", "stopped"):
        file = Path(view.directory, view.file)
        # Whether a remote has the file is not known here.
        named = (
            f"FILE -C {shlex.quote(view.directory)}" if machine else shlex.quote(str(file)) if file.exists() else "FILE"
        )
        advice.append(f"To go on with the plan: thenq plan run {named}")
    if view.state == "done":
        where = f" in {view.directory}" if machine else ""
        advice.append(f"To review it{where}: {shlex.join(['git', 'log', '--patch', f'HEAD..{view.branch}'])}")
    yield from ["", *advice] if advice else []


def _branch(view: PlanView) -> str:
    return f"{view.branch} on {machine}" if (machine := machine_of(view.directory)) else view.branch


def _remark(item: PlanItemView, agent: str | None) -> str:
    if item.state == "landed":
        return f"{(item.commit or '')[:8]}{'' if item.verified else ' unverified'}"
    if item.state == "waiting":
        return f"held by {_ranges(item.held_by)}" if item.held_by else f"after {_ranges(item.after)}" * bool(item.after)
    return agent or "" if item.session else ""


def _words(state: str) -> str:
    return state.replace("_", " ")
