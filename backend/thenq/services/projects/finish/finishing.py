"""A finish from its start to its end. It stops at the first failure, and can be run again."""

import contextlib
import os
import threading
from collections.abc import Callable
from pathlib import Path

from msgspec import Struct

from thenq.core.errors import NotFoundError, ThenqError
from thenq.services.app import App
from thenq.services.jobs import survived
from thenq.services.projects.finish import intents, records, steps
from thenq.services.projects.finish.records import Record
from thenq.services.projects.finish.runs import Run
from thenq.services.projects.finish.set_aside import Shelf
from thenq.services.projects.project_views import Finish, FinishStep, StepName
from thenq.services.projects.worktrees import worktree_list
from thenq.services.review import actions, checkouts
from thenq.services.sessions import tabs
from thenq.store.catalog import Text, english
from thenq.system.git import worktrees
from thenq.system.git.worktrees import LOCAL


class Request(Struct, frozen=True, kw_only=True):
    path: Path
    pr: bool = False
    # For the commit and the pull request.
    message: str | None = None
    text: Text = english
    # Brings the sessions' states up to date.
    look: Callable[[], object]
    # Hears of each step as it begins and ends.
    on_step: Callable[[FinishStep], object] = id


def folder_named(app: App, project: Path, name: str | None) -> Path:
    """Also that of a worktree which an earlier run has already taken away."""
    try:
        return worktree_list.folder_named(project, name)
    except ThenqError as error:
        record = records.find(app, Path(name).resolve()) if name else None
        if record is None and name and isinstance(error, NotFoundError):
            record = records.of_branch(app, worktree_list.Repository(project).root, name)
        if record is None or departed(app, Path(record.report.path)) is None:
            raise
        return Path(record.report.path)


def departed(app: App, path: Path) -> Record | None:
    """The record of a finish that has got as far as moving the folder away."""
    record = records.find(app, path)
    if record is None or record.departure is None or os.path.lexists(path / ".git"):
        return None
    # A branch of that name may have been made again, or have gone on.
    tip = worktrees.commit_of(Path(record.root), LOCAL + record.report.branch)
    return record if not record.report.finished or tip in (None, record.departure.tip) else None


def finish(app: App, request: Request) -> Finish:
    """What can be refused with nothing changed is raised. A later failure is in the report."""
    return _begin(app, request)()


def start(app: App, request: Request) -> None:
    """Like `finish`, but it goes on in the background. `records.report` tells how far it is."""
    work = survived(app, f"finish of {request.path}")(_begin(app, request))
    threading.Thread(target=work, name="finish", daemon=True).start()


def _begin(app: App, request: Request) -> Callable[[], Finish]:
    """Checks, and holds the sessions' notes until the work that it returns has been done."""
    text = request.text
    message = None if request.message is None else actions.checked_message(request.message, text)
    earlier = departed(app, request.path)
    if earlier is not None and earlier.report.finished:
        return lambda: earlier.report
    _require_not_running(app, request.path, text)
    with contextlib.ExitStack() as stack:
        intent, record = None, earlier
        if record is None:
            request.look()
            intent = intents.read(app, request.path, text)
            intents.check(app, intent, text, pr=request.pr)
            for tree in filter(None, [intent.tree, None if request.pr else intent.target]):
                stack.enter_context(checkouts.reserved(app, tree.path, text))
            record = _new_record(intent, pr=request.pr)
        shelf = Shelf(Path(record.root), Path(record.report.path))
        with app.database.transaction():
            _require_not_running(app, record.report.path, text)
            record.runner, record.report.running = tabs.process_of(os.getpid()), True
            records.ask_to_stop(app, record.report.path, on=False)
            records.prune(app)
            records.save(app, record)
        held = stack.pop_all()
    run = Run(app, record, shelf, text, request.look, request.on_step)
    return lambda: _work(run, intent, message, held, pr=request.pr)


def _work(
    run: Run, intent: intents.Intent | None, message: str | None, held: contextlib.ExitStack, *, pr: bool
) -> Finish:
    report, candidate = run.record.report, None
    try:
        if intent is not None:
            steps.commit(run, intent, message)
            if pr:
                steps.pull_request(run, intent, candidate := steps.verify(run, intent, pr=True), message)
            else:
                candidate = steps.verify_and_merge(run, intent)
        steps.remove(run, intent, candidate, is_merged=not pr)
        steps.close(run)
        report.finished = True
        run.shelf.prune()
    except (ThenqError, OSError):
        if not any(step.state == "failed" for step in report.steps):
            raise
    finally:
        report.running = False
        # The sessions first, so that whoever sees the end can start again at once.
        try:
            held.close()
        finally:
            records.save(run.app, run.record)
    return report


def _new_record(intent: intents.Intent, *, pr: bool) -> Record:
    names: list[StepName] = ["commit", "verify", "pull_request" if pr else "merge", "remove", "close"]
    path, planned = str(intent.tree.path), [FinishStep(name) for name in names]
    report = Finish(path=path, branch=intent.branch, parent=intent.parent, steps=planned)
    return Record(report=report, root=str(intent.repository.root), runner=None)


def _require_not_running(app: App, path: Path | str, text: Text) -> None:
    if (record := records.find(app, path)) is not None and record.is_running:
        raise ThenqError(text("finish.running", branch=record.report.branch))
