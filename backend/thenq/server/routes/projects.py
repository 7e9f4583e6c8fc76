"""Routes for projects, and trust in their files."""

from typing import Annotated

from flask import Blueprint, Response
from msgspec import Meta, Struct

from thenq.core.errors import ThenqError
from thenq.server.site import answer, body, query, the_app
from thenq.services.projects import project_settings, projects
from thenq.system.files import folders

routes = Blueprint("project", __name__, url_prefix="/api")
Text = Annotated[str, Meta(max_length=4096)]


class Search(Struct):
    search: Text = ""


class Typed(Struct):
    path: Text = ""


class Place(Struct):
    path: Text

    def __post_init__(self) -> None:
        # The app's own directory is not the caller's.
        if not self.path.startswith(("/", "~")):
            raise ThenqError(f"A path must begin with / or ~, and {self.path!r} does not.")


class Addition(Place):
    root: bool = False


class Approval(Place):
    digest: str


@routes.get("/projects")
def listed() -> Response:
    return answer(projects.listed(the_app(), query(Search).search))


@routes.post("/projects")
def add() -> Response:
    app, given = the_app(), body(Addition)
    (projects.add_root if given.root else projects.add)(app, projects.directory_of(given.path))
    return answer(projects.listed(app))


@routes.post("/projects/forget")
def forget() -> Response:
    projects.forget(the_app(), body(Place).path)
    return answer(projects.listed(the_app()))


@routes.get("/folders")
def complete() -> Response:
    return answer(folders.completions(query(Typed).path))


@routes.post("/trust")
def trust() -> Response:
    given = body(Approval)
    return answer({"lines": project_settings.trust(the_app(), projects.directory_of(given.path), given.digest)})
