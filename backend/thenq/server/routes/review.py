"""Routes that show, undo and commit what a note changed."""

from msgspec import Struct

from thenq.core.ids import NoteId
from thenq.core.projects.project_settings import Line
from thenq.server.site import Routes
from thenq.services.app import App
from thenq.services.projects.worktrees import branch_changes
from thenq.services.projects.worktrees.branch_changes import BranchChanges
from thenq.services.review import actions
from thenq.services.sessions import discovery
from thenq.services.views import note_views, review_views
from thenq.services.views.note_views import NoteView
from thenq.services.views.review_views import ReviewView
from thenq.store.catalog import Text

routes = Routes("review")


class Undoing(Struct, forbid_unknown_fields=True):
    tell: bool = False


class Committing(Struct, forbid_unknown_fields=True):
    message: str | None = None


class Folder(Struct):
    path: Line


@routes.get("/notes/<note_id>/review")
def review(app: App, text: Text, note_id: NoteId) -> ReviewView:
    return review_views.of(app, app.notes.get(note_id), text)


@routes.post("/notes/<note_id>/undo")
def undo(app: App, text: Text, note_id: NoteId, body: Undoing) -> NoteView:
    discovery.catch_up(app)
    return note_views.of(app, actions.undo(app, note_id, text, tell=body.tell))


@routes.post("/notes/<note_id>/redo")
def redo(app: App, text: Text, note_id: NoteId) -> NoteView:
    discovery.catch_up(app)
    return note_views.of(app, actions.redo(app, note_id, text))


@routes.post("/notes/<note_id>/commit")
def commit(app: App, text: Text, note_id: NoteId, body: Committing) -> NoteView:
    discovery.catch_up(app)
    return note_views.of(app, actions.commit(app, note_id, body.message, text))


@routes.get("/worktrees/changes")
def worktree_changes(app: App, query: Folder) -> BranchChanges:
    return branch_changes.of(app, query.path)
