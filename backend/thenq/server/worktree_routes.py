"""Routes for worktrees."""

from pathlib import Path

from flask import Blueprint, Response
from msgspec import Struct

from thenq.core.errors import ThenqError
from thenq.core.projects.project import Line
from thenq.server.site import answer, body, query, the_app
from thenq.services.projects.worktrees import abort as worktree_abort
from thenq.services.projects.worktrees import creation as worktrees
from thenq.services.projects.worktrees import listing as worktree_listing
from thenq.services.projects.worktrees import merge as worktree_merge
from thenq.services.projects.worktrees import removal as worktree_removal
from thenq.system import paths

routes = Blueprint("worktree", __name__, url_prefix="/api")


class Place(Struct):
    path: Line

    @property
    def folder(self) -> Path:
        folder = paths.from_user(self.path)
        if not folder.is_absolute():
            raise ThenqError(f"The path {self.path!r} is not absolute.")
        return folder


class Wanted(Place):
    branch: Line
    base: Line | None = None
    copy_conversations: bool | None = None


class Merge(Place):
    into: Line | None = None
    rebase: bool = False
    abort: bool = False


class Remove(Place):
    delete_branch: bool = False
    confirmation: str | None = None


@routes.get("/worktrees")
def listing() -> Response:
    return answer(worktree_listing.listing(the_app(), query(Place).folder))


@routes.get("/worktrees/directory")
def directory() -> Response:
    asked = query(Wanted)
    return answer({"path": str(worktrees.directory_for(the_app(), asked.folder, asked.branch))})


@routes.post("/worktrees")
def create() -> Response:
    asked = body(Wanted)
    return answer(
        worktrees.create(
            the_app(), asked.folder, asked.branch, base=asked.base, copy_conversations=asked.copy_conversations
        )
    )


@routes.post("/worktrees/merge")
def merge() -> Response:
    app, asked = the_app(), body(Merge)
    if asked.abort:
        return answer(worktree_abort.abort(app, asked.folder, app.text))
    return answer(worktree_merge.merge(app, asked.folder, into=asked.into, rebase=asked.rebase, text=app.text))


@routes.get("/worktrees/abort")
def abort_preview() -> Response:
    app = the_app()
    return answer(worktree_abort.preview(app, query(Place).folder, app.text))


@routes.post("/worktrees/remove")
def remove() -> Response:
    app, asked = the_app(), body(Remove)
    return answer(
        worktree_removal.remove(
            app, asked.folder, delete_branch=asked.delete_branch, confirmation=asked.confirmation, text=app.text
        )
    )
