"""Listing, reading and saving the files of a session's project."""

import hashlib
import itertools
import os
import stat
from pathlib import Path
from typing import Literal

from thenq.agents import registry
from thenq.core import line_ends
from thenq.core.errors import NotFoundError, StaleError, ThenqError
from thenq.core.session import Session
from thenq.services.workspace.workspace_views import CodeFile, FileList
from thenq.system import changed_files, files, git, git_changes

GLOBAL_TODO = "~global"
MAX_FILE_BYTES = 2 << 20
MAX_LISTED = 200_000
_NEW_FILE_MODE = 0o644
Problem = Literal["binary", "encoding", "huge"]


def root_of(session: Session) -> Path:
    """The root of its checkout, or its folder outside git."""
    if not session.cwd or not Path(session.cwd).is_dir():
        raise NotFoundError(f"The session's folder {session.cwd} is gone.")
    return root_at(session.cwd)


def root_at(directory: str) -> Path:
    folder = Path(os.path.realpath(directory))
    checkout = git.checkout_of(folder)
    # `core.worktree` can name any folder as the root.
    return checkout.root if checkout and folder.is_relative_to(checkout.root) else folder


def is_checkout(root: Path) -> bool:
    checkout = git.checkout_of(root)
    return checkout is not None and checkout.root == root


def inside(root: Path, path: str) -> Path:
    """Where a path of the project really leads."""
    asked = Path(path)
    if not path or "\0" in path or asked.is_absolute() or ".." in asked.parts:
        raise ThenqError(f"{path!r} is not a path inside the project.")
    target = Path(os.path.realpath(root / asked))
    # After a loop of links, realpath leaves the rest of the path as it is, links included.
    if not target.is_relative_to(root) or any(map(os.path.islink, target.parents)):
        raise ThenqError(f"{path} is a link that leads out of the project.")
    # Some file systems ignore case.
    if any(part.casefold() == ".git" for part in (*asked.parts, *target.relative_to(root).parts)):
        raise ThenqError(f"{path} belongs to git itself, and is not opened here.")
    return target


def listing(session: Session) -> FileList:
    """Shortest first, which is the order that the picker searches in."""
    root = root_of(session)
    modified = []
    if is_checkout(root):
        statuses = git_changes.statuses(root)
        tracked, submodules = git_changes.tracked(root)
        gone = {path for path, letters in statuses.items() if "D" in letters and not (root / path).exists()}
        left_out = gone | submodules
        modified = [path for path in statuses if path not in left_out]
        paths = [path for path in dict.fromkeys([*modified, *tracked]) if path not in left_out]
        limit = MAX_LISTED
    else:
        limit = changed_files.MAX_WALKED
        paths = sorted(itertools.islice(changed_files.walked(str(root)), limit + 1))
        paths = [os.fsencode(path).decode(errors="replace") for path in paths]
    return FileList(sorted(paths[:limit], key=len), modified[:limit], cut=len(paths) > limit)


def read(session: Session, path: str, known: str | None = None) -> CodeFile:
    target = _located(session, path)
    return _shown(target, path, content_of(target, path), known)


def save(session: Session, path: str, text: str, version: str) -> CodeFile:
    """Only over the version that the edit was made from."""
    target = _located(session, path)
    # Its own folder is made only once the save is sure to happen.
    with files.locked(next(filter(os.path.isdir, target.parents))):
        before = content_of(target, path)
        if _version(before) != version:
            raise StaleError(f"{target.name} has changed since it was read.")
        if problem_of(before or b""):
            raise ThenqError(f"{target.name} is not a text file that can be edited here.")
        if files.is_read_only(target):
            raise ThenqError(f"{target.name} is read-only.")
        after = line_ends.restored((before or b"").decode(), text).encode()
        if problem := problem_of(after):
            cause = f"the limit is {MAX_FILE_BYTES >> 20} MB" if problem == "huge" else "it has a NUL character"
            raise ThenqError(f"{target.name} was not saved: {cause}.")
        if after != before:
            files.write_whole(target, after, mode=_NEW_FILE_MODE)
    return _shown(target, path, after, _version(after))


def content_of(target: Path, path: str) -> bytes | None:
    """One byte more than the limit at most. None when there is no such file."""
    try:
        if not stat.S_ISREG(target.lstat().st_mode):
            raise ThenqError(f"{path} is not a regular file.")
        # It may have been swapped for a link or a FIFO since.
        with os.fdopen(os.open(target, os.O_RDONLY | os.O_NONBLOCK | os.O_NOFOLLOW), "rb") as file:
            return file.read(MAX_FILE_BYTES + 1)
    except FileNotFoundError:
        return None
    except OSError as error:
        raise ThenqError(f"{path} cannot be read: {error.strerror}.") from None


def problem_of(content: bytes) -> Problem | None:
    if content.startswith((b"\xff\xfe", b"\xfe\xff")):
        return "encoding"
    if b"\0" in content:
        return "binary"
    if len(content) > MAX_FILE_BYTES:
        return "huge"
    try:
        content.decode()
    except UnicodeDecodeError:
        return "encoding"
    return None


def _located(session: Session, path: str) -> Path:
    if path != GLOBAL_TODO:
        return inside(root_of(session), path)
    agent = registry.of(session)
    home = session.agent_home or (agent if agent.home_folder else registry.DEFAULT).home(os.environ)
    # This one may be a link to anywhere, as into a repository of dotfiles.
    return Path(os.path.realpath(Path(home, "TODO.md")))


def _version(content: bytes | None) -> str:
    return "" if content is None else hashlib.sha256(content).hexdigest()[:32]


def _shown(target: Path, path: str, content: bytes | None, known: str | None) -> CodeFile:
    version, problem = _version(content), problem_of(content or b"")
    return CodeFile(
        id=_version(os.fsencode(target)),
        version=version,
        text=None if problem or version == known else line_ends.plain((content or b"").decode()),
        read_only=files.is_read_only(target),
        problem=problem,
        name=os.fsencode(target).decode(errors="replace") if path == GLOBAL_TODO else path,
    )
