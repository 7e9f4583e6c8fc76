"""Committing all that is uncommitted in a worktree, and a message for that."""

import re
import shutil
from pathlib import Path

from thenq.core.errors import ThenqError
from thenq.core.notes.note import Note
from thenq.core.review import commit_message
from thenq.core.text import one_line
from thenq.services.app import App
from thenq.services.projects.worktrees import file_lists
from thenq.store.catalog import Text
from thenq.system import files, git
from thenq.system.git import SLOW_SECONDS, worktrees
from thenq.system.git.worktrees import Tree

_NOTES_READ = 500
_UNFINISHED = {"CHERRY_PICK_HEAD": "cherry-pick", "REVERT_HEAD": "revert", "rebase-apply": "am", "BISECT_LOG": "bisect"}


def uncommitted(tree: Tree, text: Text) -> list[str]:
    """Refuses what `git add -A` would commit wrongly: conflict marks, and a repository without its files."""
    assert tree.git_dir is not None
    for record, command in _UNFINISHED.items():
        if (tree.git_dir / record).exists():
            raise ThenqError(text("merge.under_way", operation=f"git {command}", path=tree.path))
    changes = worktrees.changes(tree.path)
    conflicts = [each.name for each in changes if "U" in each.code or each.code in ("AA", "DD")]
    file_lists.refuse(conflicts, text, "finish.unresolved")
    file_lists.refuse([each.name for each in changes if each.name.endswith("/")], text, "finish.inner_repository")
    return [each.name for each in changes]


def commit_all(tree: Tree, message: str) -> str | None:
    """Through the user's hooks and filters, on a copy of the index. Returns the commit, or None if none was needed."""
    assert tree.git_dir is not None
    copy = tree.git_dir / "thenq-finish-index"
    env = {"GIT_INDEX_FILE": str(copy)}
    # A finish that was killed may have left it.
    Path(f"{copy}.lock").unlink(missing_ok=True)
    # With its time, by which git knows which entries to doubt.
    shutil.copy2(tree.git_dir / "index", copy)
    try:
        git.run(tree.path, "add", "--all", env=env, timeout=SLOW_SECONDS)
        content = git.run(tree.path, "write-tree", env=env, timeout=SLOW_SECONDS)
        if is_new := content != git.run(tree.path, "rev-parse", "HEAD^{tree}"):
            options = ("--quiet", "--cleanup=whitespace", "--file=-")
            git.run(tree.path, "commit", *options, stdin=message, env=env, timeout=SLOW_SECONDS)
    finally:
        copy.unlink(missing_ok=True)
    git.run(tree.path, "reset", "--quiet", timeout=SLOW_SECONDS)
    return worktrees.commit_of(tree.path, "HEAD") if is_new else None


def message_for(app: App, tree: Tree) -> str:
    """From the notes that were done there since its last commit, or else from its branch."""
    notes = _notes_done(app, tree)
    if len(notes) == 1:
        return commit_message.of_note(notes[0].text)
    return with_list(tree.branch or "", list(dict.fromkeys(one_line(note.summary) for note in notes)))


def with_list(branch: str, lines: list[str]) -> str:
    """`fix/login-form` gives the subject `Fix login form`."""
    words = re.sub(r"[/_-]+", " ", branch).strip() or branch
    return "\n".join([words[:1].upper() + words[1:], "", *(f"- {line}" for line in lines)]).strip()


def require_no_failure(app: App, tree: Tree, text: Text) -> None:
    """For a project with no verify command, where nothing else would stop work that a note's own has failed."""
    for note in _standing_work(app, tree):
        if note.has_open_failure:
            raise ThenqError(text("finish.failed_note", note=note.summary))


def _notes_done(app: App, tree: Tree) -> list[Note]:
    """A reply, a resume prompt and the notice of an undo are no task of their own."""
    since = float(git.run(tree.path, "rev-list", "-1", "--timestamp", "HEAD", "--").split()[0])
    work = (note for note in _standing_work(app, tree) if (note.ended_at or 0) > since)
    tasks = (
        note for note in work if not (note.command or note.answers or note.resumes or note.conditions.verify == "")
    )
    return [note for note in tasks if not (note.change and note.change.commit)]


def _standing_work(app: App, tree: Tree) -> list[Note]:
    """The notes that were done there and not undone, oldest first."""
    assert tree.git_dir is not None
    # An earlier worktree may have had the same folder.
    made = (files.stamp(tree.git_dir / "commondir") or (0, 0, 0, 0))[2] / 1e9
    done = (note for note in app.notes.closed(_NOTES_READ) if note.status == "done" and (note.closed_at or 0) > made)
    work = [note for note in done if not (note.change and note.change.undone)]
    sessions = filter(None, map(app.sessions.find, {note.tab for note in work}))
    here = {session.id for session in sessions if git.root_above(session.cwd) == tree.path}
    return [note for note in reversed(work) if note.session in here]
