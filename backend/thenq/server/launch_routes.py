"""Routes for starting, adopting and restoring sessions."""

from flask import Blueprint

routes = Blueprint("launch", __name__, url_prefix="/api")
