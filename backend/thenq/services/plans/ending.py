"""Stopping a plan, and clearing its agents away. Its branch always stays."""

import contextlib
from pathlib import Path

from msgspec.structs import replace

from thenq.core.errors import ThenqError
from thenq.core.ids import PlanId, plan_tab
from thenq.core.notes.note import CLOSED
from thenq.core.plans.plan import Member, Plan
from thenq.services.app import App
from thenq.services.notes import queue
from thenq.services.plans import items, plan_branch, records, workbench
from thenq.services.projects.finish import agents
from thenq.services.projects.finish.set_aside import Shelf
from thenq.services.projects.worktrees import removal, worktree_list
from thenq.services.sessions import discovery
from thenq.store.catalog import Text
from thenq.system import git
from thenq.system.git.worktrees import LOCAL


def stop(app: App, plan_id: PlanId) -> Plan:
    with app.database.transaction():
        plan = records.get(app, plan_id)
        for note in records.notes_of(app, plan):
            if note.status == "armed" and not note.attempts:
                items.return_to_plan(app, note)
        members = tuple(replace(each, is_due=False) for each in plan.members)
        return records.save(app, replace(plan, is_stopped=True, members=members))


def remove(app: App, plan_id: PlanId, text: Text) -> list[str]:
    """Returns the worktrees that stay, such as one with a submodule, or on a branch of the user's."""
    discovery.catch_up(app)
    for note in records.notes_of(app, records.get(app, plan_id)):
        if note.attempts and note.status not in CLOSED and not items.is_cut_short(app, note):
            raise ThenqError(text("plan.under_way", item=note.summary))
    stop(app, plan_id)
    with app.runtimes.of(plan_tab(plan_id)).locked("members"):
        plan = records.get(app, plan_id)
        present = [each for each in plan.members if each.worktree and Path(each.worktree, ".git").exists()]
        for member in present:
            # An agent at a dialog before its first turn has nothing to lose.
            if any(each.has_had_a_turn for each in agents.tabs_in(app, Path(member.worktree or ""))):
                agents.require_resting(app, Path(member.worktree or ""), text)
        kept = [path for member in present if (path := _clear_away(app, plan, member, text))]
        with app.database.transaction():
            for note in records.notes_of(app, plan):
                if note.status not in CLOSED:
                    queue.close(app, note.id, deleted=True)
            records.forget(app, plan.id)
    return kept


def _clear_away(app: App, plan: Plan, member: Member, text: Text) -> str | None:
    folder = Path(member.worktree or "")
    tabs = agents.tabs_in(app, folder)
    agents.end_all(app, folder, text)
    agents.close_tabs(app, tabs)
    with contextlib.suppress(ThenqError):
        branch = workbench.branch_of(folder)
        if branch and branch.startswith(f"{plan.branch}-"):
            workbench.commit(folder, member.own_files, "Keep work that has not landed", runs_hooks=False)
            repository, tree = worktree_list.at(app, folder)
            removal.require_removable(repository, tree, text)
            shelf = Shelf(repository.root, folder)
            shelf.take(name for names in removal.unsaved(repository, tree) for name in names)
            shelf.prune()
            removal.take_from_git(repository, tree)
            if any(plan_branch.has(repository.root, each, tree.head) for each in (LOCAL + plan.branch, "HEAD")):
                git.run(repository.root, "branch", "-D", "--", branch, fine=(0, 1))
            return None
    return str(folder)
