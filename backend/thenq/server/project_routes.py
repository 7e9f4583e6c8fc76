"""Routes for projects, and trust in their files."""

from flask import Blueprint

routes = Blueprint("project", __name__, url_prefix="/api")
