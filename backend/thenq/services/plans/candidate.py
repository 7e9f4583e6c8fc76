"""The one commit with which an item lands: its work on top of the plan's branch, with its box ticked."""

import contextlib
from pathlib import Path

from thenq.core.notes.note import Note
from thenq.core.notes.verification import VerifyCommand
from thenq.core.plans import checklist
from thenq.core.plans.plan import Plan
from thenq.core.review import commit_message
from thenq.core.text import one_line
from thenq.services.plans import plan_branch
from thenq.services.projects.finish import candidates
from thenq.system import files, git
from thenq.system.git.worktrees import LOCAL


def take_out_ticks(plan: Plan, folder: Path) -> None:
    """Agents like to tick boxes. That would pass for items that have landed, and conflict with those that do."""
    base = git.run(folder, "merge-base", "HEAD", LOCAL + plan.branch).strip()
    before, path = plan_branch.file_at(folder, base, plan.file), folder / plan.file
    with contextlib.suppress(FileNotFoundError, UnicodeDecodeError):
        if before is not None and not path.is_symlink() and (now := files.read(path).decode()) != before:
            # During a merge, the file also has the ticks of the commit that is being merged.
            merged = plan_branch.file_at(folder, "MERGE_HEAD", plan.file)
            path.write_bytes(checklist.with_marks(now, checklist.marks(merged or before)).encode())


def make(plan: Plan, note: Note, folder: Path, tip: str, command: VerifyCommand | None) -> str:
    """The worktree's HEAD has `tip` merged in."""
    item = next(each for each in plan.items if each.note == note.id)
    tree, content = "HEAD^{tree}", plan_branch.file_at(folder, "HEAD", plan.file)
    if content is not None:
        tree = plan_branch.tree_with(folder, "HEAD", plan.file, checklist.with_marks(content, {item.key: "x"}))
    ours = commit_message.of_note(note.summary)
    trailer = f"Plan: {one_line(plan.file, 500)}"
    # Its agent may have gone on from an earlier candidate.
    own = [it for it in dict.fromkeys(candidates.messages(folder, tip, "HEAD")) if it != ours and trailer not in it]
    verified = f"Verified: {one_line(command.text, 500)}" if command else "Unverified: no verify command was set"
    message = [commit_message.of_note(item.title), *own, f"{trailer}\n{verified}"]
    return plan_branch.commit_on(folder, tip, tree, "\n\n".join(message) + "\n")
