"""A session's changes against HEAD, untracked files included."""

from pathlib import Path

from thenq.core import line_ends
from thenq.core.errors import ThenqError
from thenq.core.review import patch
from thenq.core.review.patch import MAX_BYTES, MAX_FILE_BYTES, MAX_FILES, FileDiff
from thenq.core.sessions.session import Session
from thenq.services.workspace import code_files
from thenq.services.workspace.workspace_views import Diff
from thenq.system import git
from thenq.system.git import changes as git_changes


def diff(session: Session) -> Diff:
    root = code_files.existing_root(session.cwd)
    if (checkout := git.checkout_of(root)) is None or checkout.root != root:
        return Diff(in_git=False, files=[], cut=False)
    printed = git_changes.patch(root, MAX_BYTES, MAX_FILE_BYTES)
    room, found = MAX_BYTES - len(printed), patch.parsed(printed)
    for path in git_changes.untracked(root):
        if room <= 0 or len(found) > MAX_FILES:
            room = 0
            break
        found.append(FileDiff(path, "added", _as_added(root, path)))
        room -= sum(map(len, found[-1].lines or ()))
    files = sorted(found[:MAX_FILES], key=lambda file: file.path)
    for file in files:
        file.cited = code_files.cited(session, root / file.path)
    return Diff(in_git=True, files=files, cut=room == 0 or len(found) > MAX_FILES, in_worktree=checkout.is_linked)


def _as_added(root: Path, path: str) -> list[str] | None:
    try:
        # Not resolved, so a link is not followed.
        content = code_files.content_of(root / path, path)
    except ThenqError:
        return None
    if content is None or len(content) > MAX_FILE_BYTES or code_files.problem_of(content):
        return None
    lines = line_ends.plain(content.decode()).removesuffix("\n").split("\n")
    return [f"@@ -0,0 +1,{len(lines)} @@", *(f"+{line}" for line in lines)] if content else []
