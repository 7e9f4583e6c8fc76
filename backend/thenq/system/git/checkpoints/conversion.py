"""Between a working file's bytes and what git stores for it, by the user's own filters and settings.

Merging needs a form in which both agree and lines are lines. That is the stored form, but for a filtered file, whose
stored form may be ciphertext. For that, it is what a checkout of the stored form gives.
"""

import os
import re
from pathlib import Path

from thenq.system import git
from thenq.system.git import SLOW_SECONDS
from thenq.system.git.checkpoints.sandbox import FILE, PROGRAM, Entry, Files, Sandbox, as_lines, attributes_in, only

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
        if not self._has_modes:
            modes = {path: entry.mode for path, entry in _plain(only(self._head, files)).items()}
            files = files | {path: Entry(modes.get(path, FILE), blob) for path, (_, blob) in _plain(files).items()}
        return self._for_merging(files, is_stored=False)

    def from_stored(self, files: Files) -> Files:
        """To the form for merging."""
        return self._for_merging(files, is_stored=True)

    def _for_merging(self, files: Files, *, is_stored: bool) -> Files:
        plain, found = _plain(files), dict(files)
        committed = _plain(only(self._head, plain))
        data = self._box.read(entry.blob for entry in (*plain.values(), *committed.values()))
        for path, (mode, blob) in plain.items():
            attributes = self._attributes.get(path, {})
            if _CONVERTING & attributes.keys():
                blob = blob if is_stored else self._cleaned(path, data[blob])
            # Also a stored file, which may be older than the rule that converts it.
            elif b"\r\n" in data[blob] and not (
                path in committed and _keeps_ends(attributes, data[committed[path].blob])
            ):
                blob = self._cleaned(path, data[blob])
            if "filter" in attributes:
                arguments = ("cat-file", "--filters", f"--path={path}", blob)
                blob = self._box.write(
                    os.fsencode(git.run(self._root, *arguments, is_exact=True, timeout=SLOW_SECONDS))
                )
            found[path] = Entry(mode, blob)
        return found

    def to_stored(self, files: Files) -> Files:
        """From the form for merging. The repository has the blobs afterwards."""
        filtered = {path: each for path, each in _plain(files).items() if "filter" in self._attributes.get(path, {})}
        data = self._box.read(entry.blob for entry in filtered.values())
        if plain := {entry.blob for path, entry in files.items() if path not in filtered}:
            pack = self._box.call("pack-objects", "--stdout", "--window=0", "-q", stdin=as_lines(plain)).stdout
            git.run(self._root, "unpack-objects", "-q", stdin=os.fsdecode(pack), timeout=SLOW_SECONDS)
        return files | {path: Entry(mode, self._cleaned(path, data[blob])) for path, (mode, blob) in filtered.items()}

    def _cleaned(self, path: str, data: bytes) -> str:
        arguments = ("hash-object", "-w", "--stdin", f"--path={path}")
        return git.run(self._root, *arguments, stdin=os.fsdecode(data), timeout=SLOW_SECONDS).strip()


def _plain(files: Files) -> Files:
    return {path: entry for path, entry in files.items() if entry.mode in (FILE, PROGRAM)}


def _keeps_ends(attributes: dict[str, str], committed: bytes) -> bool:
    """Where `git add` has to guess, it leaves alone a text that it holds with CRLF. `git hash-object` does not."""
    is_guessed = attributes.get("text", "set" if "eol" in attributes else "auto") == "auto"
    return is_guessed and b"\r\n" in committed and not re.search(rb"\0|\r(?!\n)", committed)
