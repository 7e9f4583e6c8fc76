"""The page, and what it needs besides notes and sessions."""

from flask import Blueprint, Response, request, send_from_directory

from thenq.core.text import quoted_path
from thenq.server.plumbing import answer, the_app
from thenq.services import images, present
from thenq.system import paths

routes = Blueprint("page", __name__)


@routes.get("/", defaults={"name": "index.html"})
@routes.get("/assets/<path:name>")
def asset(name: str) -> Response:
    return send_from_directory(paths.shipped("web/dist"), name)


@routes.get("/api/state")
def state() -> Response:
    return answer(present.state(the_app()))


@routes.get("/api/catalog")
def catalog() -> Response:
    return answer(the_app().catalog)


@routes.post("/api/images")
def save_image() -> Response:
    path = str(images.save(request.get_data()))
    return answer({"path": path, "quoted": quoted_path(path)})


@routes.get("/api/images/<name>")
def image(name: str) -> Response:
    return send_from_directory(images.folder(), name)
