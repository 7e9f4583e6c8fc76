"""What is stored of a finish: for the window to show, and for a second run once the worktree's folder is gone."""

import time
from pathlib import Path

import msgspec
from msgspec import Struct

from thenq.core.ids import SessionId
from thenq.core.sessions.session import Process
from thenq.services.app import App
from thenq.services.projects.project_views import Finish
from thenq.services.sessions import tabs
from thenq.store.catalog import Text

_RECORD, _STOP = "finish:", "finish-stop:"
_KEPT_SECONDS = 30 * 86_400


class Departure(Struct):
    """All that is needed to go on once the folder has been moved away."""

    tip: str
    deletes_branch: bool
    # Where the folder may be, and the files to keep of it, with their bytes as Latin-1.
    wholes: list[str]
    wanted: list[str]


class Record(Struct, kw_only=True):
    report: Finish
    root: str
    runner: Process | None
    tabs: list[SessionId] = []
    # The labels of those that may have had unsent text.
    unseen: list[str] = []
    departure: Departure | None = None
    at: float = 0

    @property
    def is_running(self) -> bool:
        return self.report.running and tabs.is_alive(self.runner)


def find(app: App, path: Path | str) -> Record | None:
    return _decoded(app.choices.recall(f"{_RECORD}{path}"))


def of_branch(app: App, root: Path, branch: str) -> Record | None:
    found = (each for each in _all(app) if (each.root, each.report.branch) == (str(root), branch) and each.departure)
    return max(found, key=lambda each: each.at, default=None)


def report(app: App, path: Path | str, text: Text) -> Finish | None:
    if (record := find(app, path)) is None:
        return None
    if record.report.running and not record.is_running:
        record.report.running = False
        for step in record.report.steps:
            if step.state == "running":
                step.state, step.message = "failed", text("finish.interrupted")
    return record.report


def save(app: App, record: Record) -> None:
    record.at = time.time()
    app.choices.remember(_RECORD + record.report.path, msgspec.json.encode(record).decode())


def prune(app: App) -> None:
    for record in _all(app):
        if record.at < time.time() - _KEPT_SECONDS:
            app.choices.remember(_RECORD + record.report.path, None)


def ask_to_stop(app: App, path: Path | str, *, on: bool = True) -> None:
    """Through the store, since the finish may be a command's."""
    app.choices.remember(f"{_STOP}{path}", "on" if on else None)


def is_to_stop(app: App, path: Path | str) -> bool:
    return app.stopping.is_set() or app.choices.recall(f"{_STOP}{path}") is not None


def _all(app: App) -> list[Record]:
    return list(filter(None, map(_decoded, app.choices.recall_all(_RECORD).values())))


def _decoded(stored: str | None) -> Record | None:
    try:
        return msgspec.json.decode(stored, type=Record) if stored else None
    except msgspec.DecodeError:
        return None
