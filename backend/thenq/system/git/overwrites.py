"""The paths that a merge, a rebase or a reset writes, and the untracked files that lie there.

git refuses to overwrite some untracked files, but never one that is ignored.
"""

import os
import re
from collections.abc import Iterator
from pathlib import Path

from msgspec import Struct

from thenq.system import files, git
from thenq.system.git import SLOW_SECONDS, index

_RAW = ("-r", "--raw", "--find-renames", "--ignore-submodules=none")
# Where one side has a file and the other a folder, git puts the file beside it, under such a name.
_SET_ASIDE = re.compile(r".+~(HEAD|refs_heads_.+|[0-9a-f]{4,} \(.*\))")


class Writes(Struct):
    files: set[str] = set()
    submodules: set[str] = set()
    removed: set[str] = set()
    # A folder's old name and its new one.
    moves: set[tuple[str, str]] = set()

    def touches(self, name: str) -> bool:
        return name in self.files or name in self.removed


def of_merge(root: Path, incoming: str) -> Writes:
    """A file that the other side has changed comes back even where this side has stopped tracking it."""
    bases = git.run(root, "merge-base", "--all", "HEAD", incoming, fine=(0, 1), timeout=60).split()
    if not bases:
        return of_reset(root, incoming)
    theirs, ours = Writes(), Writes()
    for base in bases:
        _read(theirs, git.exact_names(root, "diff-tree", *_RAW, base, incoming))
        _read(ours, git.exact_names(root, "diff-tree", *_RAW, base, "HEAD"))
    theirs.files |= _carried(theirs.files, ours.moves) | _carried(ours.files, theirs.moves)
    return theirs


def of_rebase(root: Path, onto: str) -> Writes:
    """It checks out `onto` and then each commit, so a file counts even if it was tracked for one commit only."""
    writes = of_merge(root, onto)
    _read(writes, git.exact_names(root, "diff-tree", *_RAW, "--no-renames", "HEAD", onto))
    commits, replayed = git.run(root, "rev-list", f"{onto}..HEAD", "--", timeout=SLOW_SECONDS), Writes()
    options = ("--stdin", "--no-commit-id", "--root", "-m")
    _read(replayed, git.exact_names(root, "diff-tree", *_RAW, *options, stdin=commits))
    writes.files |= replayed.files | _carried(replayed.files, writes.moves) | _carried(writes.files, replayed.moves)
    writes.submodules |= replayed.submodules
    return writes


def of_reset(root: Path, commit: str) -> Writes:
    writes = Writes()
    for line in git.exact_names(root, "ls-tree", "-r", commit):
        (writes.submodules if line.startswith(index.SUBMODULE_MODE) else writes.files).add(line.partition("\t")[2])
    return writes


def in_the_way(root: Path, writes: Writes) -> list[str]:
    """Untracked files at those paths, inside a folder that a file is to replace, or where a folder is to be."""
    ignores_case = git.run(root, "config", "--bool", "core.ignoreCase", fine=(0, 1)).strip() == "true"
    spelled = str.casefold if ignores_case else str
    tracked = {spelled(entry.name) for entry in index.entries(root)}
    folders = writes.submodules | {folder for name in writes.files | writes.submodules for folder in git.above(name)}
    not_folders = {name for name in folders if (root / name).is_symlink() or not (root / name).is_dir()}
    # What seems to lie behind a link is somewhere else, and stays there.
    beside = {
        f"{each}/{name}".lstrip("/")
        for each in {"", *folders}
        for name in files.names_in(root / each)
        if _SET_ASIDE.fullmatch(name)
    }
    reached = (name for name in writes.files | not_folders | beside if not_folders.isdisjoint(git.above(name)))
    found = (str(file.relative_to(root)) for name in reached for file in files_at(root / name))
    # A repository's own data counts as one.
    return sorted({"".join(name.partition("/.git/")[:2]) for name in found if spelled(name) not in tracked})


def files_at(path: Path) -> Iterator[Path]:
    """The file itself, or all in the folder, always in the same order. A link counts as a file."""
    if path.is_symlink() or not path.is_dir():
        yield from [path] if os.path.lexists(path) else []
        return
    for folder, folders, names in os.walk(path):
        folders.sort()
        links = [name for name in folders if Path(folder, name).is_symlink()]
        yield from (Path(folder, name) for name in sorted(names + links))


def _read(writes: Writes, raw: list[str]) -> None:
    """Each record is `:mode mode id id status` and a name, or for a rename two names."""
    fields = iter(raw)
    for record in fields:
        _, mode, _, _, status = record.split()
        name = next(fields)
        if status.startswith("R"):
            writes.removed.add(old := name)
            writes.moves.update(_moved_folders(old, name := next(fields)))
        kind = writes.submodules if mode == index.SUBMODULE_MODE else writes.files
        (writes.removed if status == "D" else kind).add(name)


def _moved_folders(old: str, new: str) -> Iterator[tuple[str, str]]:
    for before, after in zip(git.above(old), [*git.above(new), ""], strict=False):
        if before != after:
            yield before, after
        if before.rpartition("/")[2] != after.rpartition("/")[2]:
            return


def _carried(names: set[str], moves: set[tuple[str, str]]) -> set[str]:
    """A file that one side puts into a folder follows that folder if the other side has renamed it."""
    new_names: dict[str, list[str]] = {}
    for old, new in moves:
        new_names.setdefault(old, []).append(new)
    return {
        (new + name.removeprefix(folder)).removeprefix("/")
        for name in names
        for folder in git.above(name)
        for new in new_names.get(folder, ())
    }
