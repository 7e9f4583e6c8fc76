"""Routes of the page's forms for presets and other named entries, and for a project's own settings."""

from typing import Annotated

from msgspec import Meta, Struct

from thenq.server.routes.projects.work import Project, Short
from thenq.server.site import Routes
from thenq.services.app import App
from thenq.services.projects import known_projects
from thenq.services.projects.editing import entries, own_settings
from thenq.services.projects.editing.fields import Typed
from thenq.services.projects.project_views import Entry, OwnSetting, TableName
from thenq.store.catalog import Text

routes = Routes("settings", "")


class Table(Struct, kw_only=True):
    table: TableName
    project: Short | None = None

    @property
    def found(self) -> entries.Table:
        is_own = self.table == "presets" and self.project is not None
        return entries.Table(self.table, known_projects.existing_directory(self.project or "") if is_own else None)


class Form(Table):
    was: Short | None = None
    values: Annotated[dict[str, Typed], Meta(max_length=50)] = {}


class Named(Table):
    name: Short = ""


class Undo(Struct):
    token: Short


class Change(Project):
    key: Short
    value: Typed | None


class ProjectEntry(Struct):
    name: Short


@routes.get("/entries")
def list_entries(app: App, query: Table) -> list[Entry]:
    return entries.listed(app, query.found)


@routes.get("/entries/agents")
def agent_names(app: App) -> dict[str, str]:
    return {agent.id: agent.name for agent in app.agents.by_id.values()}


@routes.post("/entries")
def save_entry(app: App, body: Form, text: Text) -> dict[str, dict[str, str]]:
    """A refusal is an answer here, since it has a sentence for each field."""
    refused = entries.save(app, body.found, body.was, body.values)
    return {"refused": {field: text(cause) for field, cause in refused.items()}}


@routes.post("/entries/remove")
def remove_entry(app: App, body: Named) -> Undo:
    return Undo(entries.remove(app, body.found, body.name))


@routes.post("/entries/undo")
def undo_removal(app: App, body: Undo) -> None:
    entries.undo(app, body.token)


@routes.get("/projects/settings")
def list_own_settings(app: App, query: Project) -> list[OwnSetting]:
    return own_settings.listed(app, known_projects.existing_directory(query.path))


@routes.patch("/projects/settings")
def change_own_setting(app: App, body: Change) -> None:
    own_settings.change(app, known_projects.existing_directory(body.path), body.key, body.value)


@routes.post("/projects/settings/remove")
def remove_own_settings(app: App, body: ProjectEntry) -> Undo:
    return Undo(own_settings.remove_all(app, body.name))
