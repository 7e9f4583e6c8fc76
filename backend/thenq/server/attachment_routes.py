"""Routes for the files that notes name."""

from pathlib import Path
from typing import Annotated

from flask import Blueprint, Response, request, send_from_directory
from msgspec import Meta, Struct

from thenq.core.text import quoted_path
from thenq.server.site import answer, query, the_app
from thenq.services.notes import attachments
from thenq.system import paths

routes = Blueprint("attachments", __name__, url_prefix="/api")


class Named(Struct):
    name: str = ""


class Located(Struct):
    path: Annotated[str, Meta(max_length=4096)]


@routes.post("/images")
def save_image() -> Response:
    return _located(attachments.save_image(request.get_data()))


@routes.get("/images/<name>")
def image(name: str) -> Response:
    return send_from_directory(attachments.image_folder(), name)


@routes.post("/files")
def save_file() -> Response:
    return _located(attachments.save_file(query(Named).name, request.get_data()))


@routes.get("/thumbnail")
def thumbnail() -> Response:
    png = attachments.thumbnail(paths.from_user(query(Located).path))
    return Response(png, mimetype="image/png", headers={"Cache-Control": "private, max-age=300"})


@routes.get("/screenshot")
def screenshot() -> Response:
    found = attachments.recent_screenshot(the_app().settings)
    return _located(found) if found else answer()


def _located(path: Path) -> Response:
    return answer({"path": str(path), "quoted": quoted_path(str(path))})
