"""Routes for plans: reading one, starting it, following it, and acting on its items."""

from msgspec import Struct
from msgspec.structs import asdict

from thenq.core.ids import NoteId, PlanId, SessionId
from thenq.core.projects.project_settings import Line
from thenq.server.site import Routes
from thenq.services.app import App
from thenq.services.plans import ending, items, overview, proposal, records, source, start
from thenq.services.plans.plan_views import PlanPreviewView, PlanView, StartedPlanView
from thenq.services.plans.source import Request
from thenq.store.catalog import Text

routes = Routes("plans")


class Directory(Struct):
    directory: Line


class Caller(Struct):
    caller: SessionId | None = None


@routes.get("/plans")
def list_plans(app: App, text: Text) -> list[PlanView]:
    return overview.every(app, text)


@routes.get("/plans/files")
def plan_files(query: Directory) -> list[str]:
    return source.files_in(query.directory)


@routes.post("/plans/preview")
def preview_plan(app: App, text: Text, body: Request) -> PlanPreviewView:
    return proposal.preview(app, body, text)


@routes.post("/plans")
def start_plan(app: App, text: Text, body: Request) -> StartedPlanView:
    plan, warnings = start.start(app, body, text)
    return StartedPlanView(**asdict(overview.of(app, plan, text)), warnings=warnings)


@routes.get("/plans/<plan_id>")
def get_plan(app: App, text: Text, plan_id: PlanId) -> PlanView:
    return overview.of(app, records.get(app, plan_id), text)


@routes.post("/plans/<plan_id>/run")
def go_on_with_plan(app: App, text: Text, plan_id: PlanId) -> PlanView:
    return overview.of(app, start.go_on(app, plan_id, text), text)


@routes.post("/plans/<plan_id>/stop")
def stop_plan(app: App, text: Text, plan_id: PlanId) -> PlanView:
    return overview.of(app, ending.stop(app, plan_id), text)


@routes.delete("/plans/<plan_id>")
def remove_plan(app: App, text: Text, plan_id: PlanId) -> dict[str, list[str]]:
    return {"kept": ending.remove(app, plan_id, text)}


@routes.post("/plans/items/<note_id>/<action>")
def act_on_item(app: App, text: Text, note_id: NoteId, action: str, body: Caller) -> PlanView:
    return overview.of(app, items.act(app, note_id, action, body.caller), text)
