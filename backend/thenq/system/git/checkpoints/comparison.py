"""A change to some files, as a list and as a patch."""

import functools
from pathlib import Path
from typing import Literal

from msgspec import Struct

from thenq.system import git
from thenq.system.git.checkpoints.sandbox import Files, Sandbox, differing, only
from thenq.system.git.checkpoints.store import Omission

MAX_LEFT_OUT = 200
Kind = Literal["modified", "added", "deleted", "renamed"]
_KINDS: dict[str, Kind] = {"A": "added", "D": "deleted", "R": "renamed"}
_DIFF = ("-r", "--find-renames", "--no-ext-diff", "--no-textconv")


class FileChange(Struct, frozen=True, kw_only=True):
    path: str
    # Only of a renamed file.
    old_path: str | None
    kind: Kind
    added: int
    removed: int
    is_binary: bool


class LeftOut(Struct, frozen=True):
    # A folder's ends in "/".
    path: str
    reason: Omission
    changed: bool


class Comparison:
    """It can be used only within the `with` that gave it."""

    def __init__(self, root: Path, sandbox: Sandbox, old: Files, new: Files, omitted: list[LeftOut]) -> None:
        self.root, self.sandbox, self._omitted = root, sandbox, omitted
        # The files that differ, and no others.
        self.paths = differing(old, new)
        self.old, self.new = only(old, self.paths), only(new, self.paths)
        # Files whose change includes what others did between two attempts.
        self.entangled: list[str] = []
        # Files that changed and were left out, so that an undo or a commit would be only a part of the change.
        self.missed: set[str] = set()
        # Every path at the end. A later one may be the new name of a file.
        self.known: set[str] = set()

    @functools.cached_property
    def _sides(self) -> list[str]:
        return self.sandbox.commits(self.old, self.new)

    def files(self) -> list[FileChange]:
        fields = iter(self.sandbox.names("diff-tree", *_DIFF, "--raw", "--numstat", *self._sides) if self.paths else [])
        kinds, found = [], list[FileChange]()
        # First come all the statuses, each before its one or two names, and then the counts in the same order.
        for field in fields:
            if field.startswith(":"):
                kind = _KINDS.get(field.split()[-1][0], "modified")
                kinds.append((kind, git.fit(next(fields)) if kind == "renamed" else None, git.fit(next(fields))))
                continue
            kind, old_path, path = kinds[len(found)]
            added, removed, _ = field.split("\t", 2)
            if old_path is not None:
                next(fields), next(fields)
            counts = {"added": int(added.replace("-", "0")), "removed": int(removed.replace("-", "0"))}
            found.append(FileChange(path=path, old_path=old_path, kind=kind, is_binary=added == "-", **counts))
        return found

    def patch(self, limit: int | None = None, *, binary: bool) -> bytes:
        """Cut off after `limit` bytes."""
        if not self.paths:
            return b""
        arguments = ("diff-tree", *_DIFF, "--binary" if binary else "--patch", *self._sides)
        return (
            self.sandbox.call(*arguments).stdout if limit is None else self.sandbox.first_bytes(*arguments, limit=limit)
        )

    def left_out(self) -> list[LeftOut]:
        ranked = sorted(self._omitted, key=lambda each: (not each.changed, each.reason == "ignored", each.path))
        return [LeftOut(git.fit(each.path), each.reason, each.changed) for each in ranked[:MAX_LEFT_OUT]]
