"""Between a working file's bytes and what git stores for it, by the user's own filters and settings.

Merging needs a form in which both agree and lines are lines. That is the stored form, but for a filtered file, whose
stored form may be ciphertext. For that, it is what a checkout of the stored form gives.
"""

import os
from pathlib import Path

from thenq.system import git
from thenq.system.git import SLOW_SECONDS
from thenq.system.git.checkpoints.sandbox import FILE, LINK, PROGRAM, Entry, Files, Sandbox, as_lines, attributes_in

_CONVERTING = {"filter", "ident", "working-tree-encoding"}


class Conversion:
    def __init__(self, root: Path, box: Sandbox, paths: set[str], head: Files) -> None:
        self._root, self._box, self._head = root, box, head
        asked = git.as_input(f"./{path}" for path in paths)
        listed = git.exact_names(root, "check-attr", "--stdin", "text", "eol", *_CONVERTING, stdin=asked)
        self._attributes = attributes_in(listed)
        self._has_modes = git.run(root, "config", "--type=bool", "--default=true", "core.fileMode").strip() == "true"

    def from_working(self, files: Files) -> Files:
        """To the form for merging."""
        plain = {path: entry for path, entry in files.items() if entry.mode != LINK}
        in_head = [self._head[path].blob for path in plain if path in self._head and _is_file(self._head[path])]
        data, stored = self._box.read([*in_head, *(entry.blob for entry in plain.values())]), dict(files)
        for path, (mode, blob) in plain.items():
            attributes, committed = self._attributes.get(path, {}), self._head.get(path, Entry(FILE, ""))
            # Where git has to guess, it keeps the line ends of a file that it holds with CRLF.
            is_guessed = attributes.get("text", "set" if "eol" in attributes else "auto") == "auto"
            keeps_ends = is_guessed and _is_file(committed) and b"\r\n" in data.get(committed.blob, b"")
            if _CONVERTING & attributes.keys() or (b"\r\n" in data[blob] and not keeps_ends):
                blob = self._cleaned(path, data[blob])
            stored[path] = Entry(mode if self._has_modes or not _is_file(committed) else committed.mode, blob)
        return self.from_stored(stored)

    def from_stored(self, files: Files) -> Files:
        """To the form for merging."""
        found = dict(files)
        for path, (mode, blob) in self._filtered(files).items():
            data = git.run(
                self._root, "cat-file", "--filters", f"--path={path}", blob, is_exact=True, timeout=SLOW_SECONDS
            )
            found[path] = Entry(mode, self._box.write(os.fsencode(data)))
        return found

    def to_stored(self, files: Files) -> Files:
        """From the form for merging. The repository has the blobs afterwards."""
        filtered = self._filtered(files)
        data = self._box.read(entry.blob for entry in filtered.values())
        if plain := {entry.blob for path, entry in files.items() if path not in filtered}:
            pack = self._box.call("pack-objects", "--stdout", "--window=0", "-q", stdin=as_lines(plain)).stdout
            git.run(self._root, "unpack-objects", "-q", stdin=os.fsdecode(pack), timeout=SLOW_SECONDS)
        return files | {path: Entry(mode, self._cleaned(path, data[blob])) for path, (mode, blob) in filtered.items()}

    def _filtered(self, files: Files) -> Files:
        return {
            path: each for path, each in files.items() if _is_file(each) and "filter" in self._attributes.get(path, {})
        }

    def _cleaned(self, path: str, data: bytes) -> str:
        arguments = ("hash-object", "-w", "--stdin", f"--path={path}")
        return git.run(self._root, *arguments, stdin=os.fsdecode(data), timeout=SLOW_SECONDS).strip()


def _is_file(entry: Entry) -> bool:
    return entry.mode in (FILE, PROGRAM)
