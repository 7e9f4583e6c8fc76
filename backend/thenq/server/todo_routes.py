"""Routes for TODO.md."""

from flask import Blueprint

routes = Blueprint("todo", __name__, url_prefix="/api/sessions/<session_id>")
