"""Routes for projects and their worktrees, and for starting and restoring sessions in them."""

from functools import partial
from pathlib import Path
from typing import Annotated, TypeVar

from msgspec import Meta, Struct

from thenq.core.errors import ThenqError, words_of
from thenq.core.ids import SessionId
from thenq.core.machines import Place
from thenq.core.projects.project_settings import Line
from thenq.server.routes.delivery import Switch
from thenq.server.site import Routes
from thenq.services.app import App
from thenq.services.projects import known_projects, launchpad, trusted
from thenq.services.projects import project_views as views
from thenq.services.projects.finish import finishing, intents, records
from thenq.services.projects.launch import new_session, past_conversations, session_restore
from thenq.services.projects.project_views import Created, Started
from thenq.services.projects.worktrees import aborts, creation, merges, removal, skipped_hooks, worktree_list
from thenq.services.sessions import discovery, project_settings
from thenq.store.catalog import Text
from thenq.system import git, paths
from thenq.system.files import folders

routes = Routes("work", "")
Short = Annotated[str, Meta(max_length=4096)]
Warned = TypeVar("Warned", bound=Started | Created)


class Search(Struct):
    search: Short = ""


class TypedPath(Struct):
    path: Short = ""


class Project(Struct):
    path: Short

    def __post_init__(self) -> None:
        # The app's own directory is not the caller's.
        if not self.path.startswith(("/", "~")):
            raise ThenqError(
                "A path must begin with / or ~, and {path!r} does not. Give the full path.", path=self.path
            )


class NewProject(Project):
    root: bool = False


class Approval(Project):
    digest: str


class Hook(Project):
    command: Line


class Directory(Struct):
    path: str


class Restoring(Struct):
    sessions: Annotated[list[SessionId], Meta(max_length=1000)] | None = None
    environment: dict[str, str] | None = None


class Checkout(Struct):
    path: Line

    @property
    def folder(self) -> Path:
        folder = paths.from_user(self.path)
        if not folder.is_absolute():
            raise ThenqError("The path {path!r} is not absolute. Give the full path.", path=self.path)
        return folder


class NewWorktree(Checkout):
    branch: Line
    base: Line | None = None
    copy_conversations: bool | None = None


class Merge(Checkout):
    into: Line | None = None
    rebase: bool = False
    abort: bool = False


class Removal(Checkout):
    delete_branch: bool = False
    confirmation: str | None = None


class Finishing(Checkout):
    pr: bool = False
    message: str | None = None


@routes.get("/projects")
def list_projects(app: App, query: Search) -> list[views.Project]:
    return known_projects.listed(app, query.search)


@routes.post("/projects")
def add(app: App, body: NewProject) -> list[views.Project]:
    (known_projects.add_root if body.root else known_projects.add)(app, known_projects.existing_directory(body.path))
    return known_projects.listed(app)


@routes.post("/projects/forget")
def forget(app: App, body: Project) -> list[views.Project]:
    known_projects.forget(app, body.path)
    return known_projects.listed(app)


@routes.get("/folders")
def complete(query: TypedPath) -> list[Place]:
    return folders.completions(query.path)


@routes.post("/trust")
def trust(app: App, body: Approval) -> dict[str, list[str]]:
    return {"lines": project_settings.trust(app, known_projects.existing_directory(body.path), body.digest)}


@routes.get("/trust")
def list_trusted(app: App) -> list[views.Trusted]:
    return trusted.listed(app)


@routes.post("/trust/revoke")
def revoke(app: App, body: Project) -> None:
    trusted.revoke(app, body.path)


@routes.post("/worktrees/hook/run")
def run_skipped_hook(app: App, body: Hook, text: Text) -> views.HookRun:
    return skipped_hooks.run(app, body.path, body.command, text)


@routes.post("/worktrees/hook/decline")
def decline_skipped_hook(app: App, body: Project) -> None:
    skipped_hooks.forget(app, Path(body.path))


@routes.get("/launchpad")
def launch_choices(app: App, query: Directory, text: Text) -> views.Launchpad:
    return launchpad.of(app, known_projects.existing_directory(query.path), text)


@routes.get("/conversations")
def conversations(app: App, query: Directory) -> list[views.Conversation]:
    return past_conversations.listed(app, query.path)


@routes.post("/sessions")
def start(app: App, body: new_session.StartOptions, text: Text) -> Started:
    return _worded(new_session.start(app, body), text)


@routes.get("/restorable")
def restorable(app: App) -> list[views.Restorable]:
    discovery.catch_up(app)
    return session_restore.restorable(app)


@routes.post("/restore")
def restore_sessions(app: App, body: Restoring, text: Text) -> list[views.Restored]:
    return [_worded(each, text) for each in session_restore.restore(app, body.sessions, body.environment)]


@routes.post("/restore/decline")
def decline(app: App, body: Restoring) -> None:
    session_restore.decline(app, body.sessions)


@routes.post("/sessions/<session_id>/disable")
def disable(app: App, session_id: SessionId, body: Switch) -> None:
    session_restore.disable(app, session_id, body.on)


@routes.post("/sessions/<session_id>/quit")
def quit_agent(app: App, session_id: SessionId) -> None:
    session_restore.quit_agent(app, session_id)


@routes.get("/worktrees")
def list_worktrees(app: App, query: Checkout) -> views.Worktrees:
    return worktree_list.listed(app, query.folder)


@routes.get("/worktrees/directory")
def worktree_directory(app: App, query: NewWorktree) -> dict[str, Place]:
    return {"path": str(creation.directory_for(app, query.folder, query.branch))}


@routes.post("/worktrees")
def add_worktree(app: App, body: NewWorktree, text: Text) -> Created:
    made = creation.create(app, body.folder, body.branch, base=body.base, copy_conversations=body.copy_conversations)
    return _worded(made, text)


@routes.post("/worktrees/merge")
def merge_worktree(app: App, body: Merge) -> views.Merged:
    if body.abort:
        return aborts.abort(app, body.folder, app.text)
    return merges.merge(app, body.folder, into=body.into, rebase=body.rebase, text=app.text)


@routes.get("/worktrees/abort")
def preview_abort(app: App, query: Checkout) -> views.Abort:
    return aborts.preview(app, query.folder, app.text)


@routes.post("/worktrees/remove")
def remove_worktree(app: App, body: Removal) -> views.Removal:
    return removal.remove(
        app, body.folder, delete_branch=body.delete_branch, confirmation=body.confirmation, text=app.text
    )


@routes.get("/worktrees/finish/preview")
def preview_finish(app: App, query: Checkout) -> views.FinishPreview:
    """`path` may be any folder of the worktree, as a session's is."""
    path = git.root_above(query.folder) if query.folder.is_dir() else None
    return intents.preview(app, intents.read(app, path or query.folder, app.text), app.text)


@routes.post("/worktrees/finish")
def finish_worktree(app: App, body: Finishing) -> views.Finish | None:
    """It answers at once, since a verify command may run for longer than any request."""
    path, look = body.folder.resolve(), partial(discovery.catch_up, app)
    finishing.start(app, finishing.Request(path=path, pr=body.pr, message=body.message, text=app.text, look=look))
    return records.report(app, path, app.text)


@routes.get("/worktrees/finish")
def finish_report(app: App, query: Checkout) -> dict[str, views.Finish | None]:
    return {"finish": records.report(app, query.folder.resolve(), app.text)}


@routes.post("/worktrees/finish/stop")
def stop_finish(app: App, body: Checkout) -> None:
    if (record := records.find(app, body.folder.resolve())) is not None and record.is_running:
        records.ask_to_stop(app, record.report.path)


def _worded(result: Warned, text: Text) -> Warned:
    """The page leaves out the warnings that equal another field, so those stay as they are."""
    kept = result.trust_warning, getattr(result, "failure", None)
    result.warnings = [each if each in kept else text(words_of(each)) for each in result.warnings]
    return result
