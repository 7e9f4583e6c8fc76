"""Routes for the files of a session's project."""

from flask import Blueprint

routes = Blueprint("file", __name__, url_prefix="/api/sessions/<session_id>")
