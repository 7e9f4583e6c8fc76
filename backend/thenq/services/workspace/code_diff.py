"""A session's changes against HEAD, untracked files included."""

import re
from pathlib import Path

from thenq.core import line_ends
from thenq.core.errors import ThenqError
from thenq.core.sessions.session import Session
from thenq.services.workspace import code_files
from thenq.services.workspace.workspace_views import Diff, FileDiff
from thenq.system.git import changes as git_changes

MAX_BYTES = 2 << 20
MAX_FILE_BYTES = 512 << 10
MAX_FILES = 500


def diff(session: Session) -> Diff:
    root = code_files.existing_root(session.cwd)
    if not code_files.is_checkout(root):
        return Diff(in_git=False, files=[], cut=False)
    patch = git_changes.patch(root, MAX_BYTES, MAX_FILE_BYTES)
    room = MAX_BYTES - len(patch)
    sections = ("\n" + patch.decode(errors="replace")).split("\ndiff --git ")[1:]
    # The last one of a patch that was cut is not whole.
    found = [_parsed(section) for section in (sections if room else sections[:-1])[: MAX_FILES + 1]]
    for path in git_changes.untracked(root):
        if room <= 0 or len(found) > MAX_FILES:
            room = 0
            break
        found.append(FileDiff(path, "added", _as_added(root, path)))
        room -= sum(map(len, found[-1].lines or ()))
    files = sorted(found[:MAX_FILES], key=lambda file: file.path)
    for file in files:
        file.cited = code_files.cited(session, root / file.path)
    return Diff(in_git=True, files=files, cut=room == 0 or len(found) > MAX_FILES)


def _parsed(section: str) -> FileDiff:
    header, marker, hunks = section.partition("\n@@ ")
    names, *facts = header.split("\n")

    def fact(start: str) -> str | None:
        return next((line.removeprefix(start) for line in facts if line.startswith(start)), None)

    lines = [line.removesuffix("\r") for line in f"@@ {hunks}".removesuffix("\n").split("\n")] if marker else []
    shown = None if fact("Binary files ") else lines
    if (old := fact("rename from ")) and (new := fact("rename to ")):
        return FileDiff(_unquoted(new), "renamed", shown, _unquoted(old))
    # It reads `a/PATH b/PATH`, and a path may have spaces.
    path = _unquoted(names[: len(names) // 2]).removeprefix("a/")
    return FileDiff(path, "added" if fact("new file ") else "deleted" if fact("deleted file ") else "modified", shown)


def _unquoted(name: str) -> str:
    if not re.fullmatch(r'".*"', name):
        return name
    return name[1:-1].encode().decode("unicode_escape").encode("latin-1").decode(errors="replace")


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
