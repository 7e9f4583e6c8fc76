"""A note's diff, and taking it out of the working files."""

import errno
import os
from pathlib import Path

import pytest

from harness import checkpoints
from harness.checkpoints import LIMIT, LINES, Repo, changed_lines, kinds, left_out, patch, refusal, since
from thenq.system.git import GitError
from thenq.system.git.checkpoints import compare, rewrite

repo = checkpoints.repo


def test_the_diff_has_every_kind_of_change_whatever_the_settings_and_commits(repo):
    for setting in ("diff.noprefix true", "diff.renames false", "color.ui always", "diff.context 0"):
        repo.git("config", *setting.split())
    was = repo.state()
    work = {"a": None, "moved/a": LINES + "more\n", "b": None, "picture": "\0\1", ".gitignore": "*.o\n"}
    note = repo.note(lambda: repo.save(work))
    with compare.of_pairs([note]) as comparison:
        assert [(f.path, f.old_path, f.kind, f.added, f.removed, f.is_binary) for f in comparison.files()] == [
            (".gitignore", None, "modified", 0, 2, False),
            ("b", None, "deleted", 0, 1, False),
            ("moved/a", "a", "renamed", 1, 0, False),
            ("picture", None, "added", 0, 0, True),
        ]
        text = comparison.patch(binary=False)
        assert b"Binary files /dev/null and b/picture differ" in text
        assert comparison.patch(40, binary=False) == text[:40] == b"diff --git a/.gitignore b/.gitignore\nind"
    repo.git("apply", "--reverse", stdin=patch(note))
    assert repo.state() == was


def test_what_happened_between_attempts_is_not_part_of_the_change(repo):
    first = repo.note(repo.edited("a", "line 2\n", "first\n") | {"b": "first\n"})
    repo.write(repo.edited("a", "line 12\n", "between\n") | {"b": "between\n", "report": "1\n"})
    second = repo.note(repo.edited("a", "line 22\n", "second\n") | {"b": "second\n"})
    with compare.of_pairs([first, second]) as comparison:
        assert comparison.entangled == ["b"]
    assert changed_lines(patch(first, second)) == ["-line 2", "+first", "-line 22", "+second", "-bee", "+second"]
    assert repo.undo(first, second) == ["a", "b"]
    assert (repo.read("a"), repo.read("report")) == (LINES.replace("line 12\n", "between\n"), "1\n")


def test_an_attempt_that_was_undone_before_the_next_does_not_count(repo):
    first = repo.note(repo.edited("a", "line 2\n", "first\n") | {"x": "a file\n"})
    repo.undo(first)
    second = repo.note(repo.edited("a", "line 2\n", "second\n") | {"x/y": "in a folder\n"})
    assert changed_lines(patch(first, second)) == ["-line 2", "+second", "+in a folder"]


def test_undo_follows_a_later_rename_and_keeps_a_files_rights(repo):
    note = repo.note(repo.edited("a", "line 2\n", "two\n"))
    repo.write({"a": None, "c": repo.read("a") + "later\n"})
    (repo.root / "c").chmod(0o600)
    assert repo.undo(note) == ["c"]
    assert (repo.read("c"), (repo.root / "c").stat().st_mode & 0o777) == (LINES + "later\n", 0o600)
    assert repo.undo(note) == []
    assert repo.redo(note) == ["c"]


def test_modes_links_and_folders_come_back(repo):
    repo.write({"folder/deep/x": "x\n"})
    (repo.root / "link").symlink_to("./a/")
    was = repo.state()

    def work():
        (repo.root / "a").chmod(0o755)
        repo.write({"b": None, "b/inner": "1\n", "folder": None, "link": None, "made/for/this": "1\n"})
        repo.write({"link": "a file\n"})
        (repo.root / "folder").symlink_to("made")

    note = repo.note(work)
    done = repo.state()
    (repo.root / "b/empty").mkdir()
    repo.undo(note)
    assert repo.state() == was
    assert {each.name for each in repo.root.iterdir()} == {".git", ".gitignore", "a", "b", "folder", "link"}
    repo.redo(note)
    assert repo.state() == done


def test_a_conflict_in_one_file_leaves_all_as_they_are(repo):
    note = repo.note(repo.edited("a", "line 2\n", "two\n") | {"b": "2\n", "new": "1\n"})
    repo.write({"b": "3\n", "new": "1\n2\n"})
    assert refusal(repo, repo.undo, note) == ("conflict", ["b", "new"])


def test_nothing_is_written_through_a_link(repo, tmp_path):
    repo.write({"folder/x": "1\n"})
    note = repo.note({"folder": None, "a": "changed\n"})
    (tmp_path / "outside").mkdir()
    (repo.root / "folder").symlink_to(tmp_path / "outside")
    assert refusal(repo, repo.undo, note)[0] == "conflict"
    assert not list((tmp_path / "outside").iterdir())


@pytest.mark.parametrize("failing", range(6))
def test_a_write_that_fails_half_way_is_taken_back(repo, monkeypatch, failing):
    repo.write({"gone/x": "1\n"})
    note = repo.note({"a": "1\n", "b": None, "b/inner": "2\n", "gone": None, "new": "3\n"})
    done, rename, calls = repo.state(), Path.rename, iter(range(99))

    def full(source, target):
        if next(calls) == failing:
            raise OSError(errno.ENOSPC, "No space left on device")
        return rename(source, target)

    monkeypatch.setattr(Path, "rename", full)
    with pytest.raises(GitError, match="No space left"):
        repo.undo(note)
    assert repo.state() == done
    assert not (repo.root / "gone").exists()


@pytest.mark.parametrize("name", ["a", "b", "new"])
def test_a_file_that_changes_during_an_undo_is_kept(repo, monkeypatch, name):
    note = repo.note({"a": "1\n", "b": None, "new": "3\n"})
    done, write = repo.state(), rewrite.all_or_nothing
    monkeypatch.setattr(rewrite, "all_or_nothing", lambda *given: (repo.write({name: "typed\n"}), write(*given)))
    with pytest.raises(checkpoints.Refused, match=f"conflict {name}"):
        repo.undo(note)
    assert repo.state() == done | {name: (b"typed\n", False)}


def test_ignored_files_and_other_repositories_are_only_named(repo):
    repo.write({"old.o": "1", "huge": "x" * (LIMIT + 1)})
    Repo(repo.root / "nested").save({"x": "1\n"})
    note = repo.note({"b": "2\n", "build/deep/out": "1", "nested/x": "2\n"})
    assert left_out(note) == [
        ("build/", "ignored", True),
        ("huge", "large", False),
        ("nested/", "repository", False),
        ("old.o", "ignored", False),
    ]
    assert repo.undo(note) == ["b"]
    repo.git("add", "nested")
    assert kinds(repo.note({"nested/x": "3\n"})) == {}
    with compare.against_commit(repo.root, "HEAD", LIMIT) as comparison:
        assert [each.path for each in comparison.left_out()] == ["huge", "nested/", "build/", "old.o"]


def test_a_file_that_is_no_longer_ignored_is_not_new(repo):
    repo.write({".env": "KEY=1\n"})
    note = repo.note({".gitignore": ""})
    assert kinds(note) == {".gitignore": "modified"}
    assert repo.undo(note) == [".gitignore"]
    assert repo.read(".env") == "KEY=1\n"


@pytest.mark.parametrize(
    ("work", "missed"),
    [
        ({".gitignore": "*.o\nbuild/\n", ".env": "KEY=2\n"}, ".env"),
        ({".gitignore": "*.o\n.env\n"}, "build/out"),
        ({"huge": "shrunk\n"}, "huge"),
        ({"huge": None}, "huge"),
        ({"b": "x" * (LIMIT + 1)}, "b"),
        ({".gitignore": "*.o\nbuild/\n.env\nloose\n", "loose": "2\n"}, "loose"),
    ],
)
def test_a_change_to_what_a_checkpoint_left_out_is_neither_shown_nor_undone(repo, work, missed):
    repo.write({".env": "KEY=1\n", "build/out": "1\n", "huge": "x" * (LIMIT + 1), "loose": "1\n"})
    note = repo.note(work)
    assert missed not in kinds(note)
    assert refusal(repo, repo.undo, note) == refusal(repo, repo.commit, note) == ("left_out", [missed])


def test_an_ignored_file_under_a_new_name_is_not_deleted(repo):
    repo.write({".env": "KEY=1\n"})
    os.utime(repo.root / ".env", (1, 1))
    note = repo.note(lambda: (repo.root / ".env").rename(repo.root / "settings"))
    assert refusal(repo, repo.undo, note) == ("left_out", [".env"])


def test_a_file_that_is_left_out_by_now_is_not_written(repo):
    added, swapped = repo.note({"new": "1\n"}), repo.note({"b": None, "b/x": "1\n"})
    repo.write({".gitignore": "new\n*.o\n", "b/x.o": "1"})
    assert refusal(repo, repo.undo, added) == refusal(repo, repo.commit, added) == ("left_out", ["new"])
    assert refusal(repo, repo.undo, swapped) == ("left_out", ["b/x.o"])


def test_all_changes_since_a_commit_are_committed_staged_and_untracked_ones(repo):
    repo.save({"b": "2\n", "huge": "x" * (LIMIT + 1)})
    repo.save({"c": "1\n"})
    repo.write({"a": None, "staged": "staged\n", "huge": "y" * (LIMIT + 2)})
    repo.git("add", "staged")
    repo.write({"loose": "1\n2\n", "x.o": ""})
    expected = {"a": ("deleted", 0, 30), "c": ("added", 1, 0), "loose": ("added", 2, 0), "staged": ("added", 1, 0)}
    assert since(repo, "HEAD~") == expected
