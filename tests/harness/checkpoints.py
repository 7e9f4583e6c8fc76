"""A repository in which a test plays the notes, for the git layer of checkpoints."""

import os
import shutil
import subprocess

import pytest

from thenq.system.git.checkpoints import commit, compare, record, undo
from thenq.system.git.checkpoints.refusal import Refused

LIMIT = 10_000
LINES = "".join(f"line {number}\n" for number in range(30))


class Repo:
    def __init__(self, root, *options, is_new=True):
        root.mkdir(parents=True, exist_ok=True)
        self.root = root.resolve()
        if is_new:
            self.git("init", "-b", "main", *options)
            self.git("config", "user.name", "Ada")
            self.git("config", "user.email", "ada@example.com")

    def git(self, *arguments, stdin=None, fine=False):
        done = subprocess.run(["git", "-C", self.root, *arguments], input=stdin, capture_output=True)
        assert fine or done.returncode == 0, done.stderr
        return os.fsdecode(done.stdout)

    def write(self, files):
        """None removes a file or a folder."""
        for name, data in files.items():
            path = self.root / name
            if data is None and path.is_dir() and not path.is_symlink():
                shutil.rmtree(path)
            elif data is None:
                path.unlink()
            else:
                path.parent.mkdir(parents=True, exist_ok=True)
                path.write_bytes(os.fsencode(data))

    def read(self, name):
        return os.fsdecode((self.root / name).read_bytes())

    def edited(self, name, old, new):
        assert old in self.read(name)
        return {name: self.read(name).replace(old, new)}

    def save(self, files):
        self.write(files)
        self.git("add", "--all")
        self.git("commit", "--allow-empty", "-m", "Save")

    def age(self, *names):
        """So that git trusts their times, as it does for most files, and does not read them."""
        for name in names:
            os.utime(self.root / name, (1e9, 1e9))
        self.git("add", *names)

    def hook(self, name, script):
        self.write({f".git/hooks/{name}": f"#!/bin/sh\n{script}\n"})
        (self.root / ".git/hooks" / name).chmod(0o755)

    def state(self):
        """Each working file's bytes and whether it may be run, or where a link leads."""
        found = {}
        for folder, folders, names in os.walk(self.root):
            folders[:] = [name for name in folders if name != ".git"]
            for path in (self.root / folder / name for name in folders + names if name != ".git"):
                name = str(path.relative_to(self.root))
                if path.is_symlink():
                    found[name] = str(path.readlink())
                elif path.is_file():
                    found[name] = path.read_bytes(), bool(path.stat().st_mode & 0o100)
        return found

    def take(self):
        return record.take(self.root, LIMIT)

    def note(self, work):
        """The checkpoints around this work: files to write, or a function."""
        before = self.take()
        work() if callable(work) else self.write(work)
        return before, self.take()

    def undo(self, *pairs, reverse=True):
        with compare.of_pairs(pairs) as comparison:
            return undo.apply(comparison, reverse=reverse, max_file_bytes=LIMIT).paths

    def redo(self, *pairs):
        return self.undo(*pairs, reverse=False)

    def commit(self, *pairs, message="Do it"):
        with compare.of_pairs(pairs) as comparison:
            return commit.commit(comparison, message)


def kinds(*pairs):
    with compare.of_pairs(pairs) as comparison:
        return {each.path: each.kind for each in comparison.files()}


def patch(*pairs):
    with compare.of_pairs(pairs) as comparison:
        return comparison.patch(binary=True)


def changed_lines(text):
    lines = os.fsdecode(text).split("\n")
    return [line for line in lines if line[:1] in ("+", "-") and line[:3] not in ("+++", "---")]


def left_out(*pairs):
    with compare.of_pairs(pairs) as comparison:
        return [(each.path, each.reason, each.changed) for each in comparison.left_out()]


def refusal(repo, act, *pairs):
    """The reason and the paths, having seen that nothing was changed."""
    was = repo.state(), repo.git("ls-files", "--stage"), repo.git("rev-parse", "HEAD", fine=True)
    with pytest.raises(Refused) as caught:
        act(*pairs)
    assert (repo.state(), repo.git("ls-files", "--stage"), repo.git("rev-parse", "HEAD", fine=True)) == was
    return caught.value.reason, caught.value.paths


def since(repo, commit="HEAD"):
    with compare.against_commit(repo.root, commit, LIMIT) as comparison:
        return {each.path: (each.kind, each.added, each.removed) for each in comparison.files()}


@pytest.fixture
def repo(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    made = Repo(tmp_path / "the repo")
    made.save({"a": LINES, "b": "bee\n", ".gitignore": "*.o\nbuild/\n.env\n"})
    return made
