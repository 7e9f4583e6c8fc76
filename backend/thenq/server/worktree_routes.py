"""Routes for worktrees."""

from flask import Blueprint

routes = Blueprint("worktree", __name__, url_prefix="/api")
