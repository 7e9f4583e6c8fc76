"""Taking and pruning checkpoints, in every state that a checkout can be in."""

import os
import random
import shutil
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from harness import checkpoints
from harness.checkpoints import LIMIT, LINES, Repo, changed_lines, kinds, left_out, patch, since
from thenq.system.git import GitError
from thenq.system.git.checkpoints import base, compare, pruning, record, survey

repo = checkpoints.repo
TAKING = f"""import pathlib, sys
from thenq.system.git.checkpoints import record
for _ in range(int(sys.argv[2])): print(record.take(pathlib.Path(sys.argv[1]), {LIMIT}).ref, flush=True)"""


def git_folder(repo):
    """All of git's own files but objects, with their times."""
    folder = repo.git("rev-parse", "--path-format=absolute", "--git-common-dir").strip()
    found = (path for path in (repo.root / folder).rglob("*") if path.is_file())
    own = [path for path in found if not {"objects", "thenq", "thenq-lock"} & {*path.relative_to(folder).parts}]
    # git touches a shared index whenever it reads one.
    return {path: (path.read_bytes(), "sharedindex" in path.name or path.stat().st_mtime_ns) for path in own}


def index_lock(repo):
    repo.write({".git/index.lock": ""})


def conflict(repo):
    repo.git("switch", "-c", "other")
    repo.save({"b": None, "c": "theirs\n"})
    repo.git("switch", "main")
    repo.save({"b": "ours\n", "c": "ours\n"})
    assert "CONFLICT" in repo.git("merge", "other", fine=True)


def unborn(repo):
    made = Repo(repo.root.parent / "new")
    made.write({"a": LINES})
    return made


def linked(repo):
    repo.git("worktree", "add", "../linked")
    return Repo(repo.root.parent / "linked", is_new=False)


def sparse(repo):
    repo.save({"in/x": "x\n", "out/deep/y": "y\n"})
    repo.git("sparse-checkout", "set", "--sparse-index", "in")


def split_index(repo):
    repo.git("config", "core.splitIndex", "true")
    repo.git("update-index", "--split-index", "--untracked-cache", "--index-version=4")


def assumed(repo):
    repo.git("update-index", "--assume-unchanged", "a")


def skipped(repo):
    repo.git("update-index", "--skip-worktree", "a")


def announced(repo):
    repo.git("rm", "--cached", "a")
    repo.write({"empty": ""})
    repo.git("add", "--intent-to-add", "a", "empty")


def forced(repo):
    repo.save({".gitignore": "a\n"})


def partial(repo):
    repo.save({"out/y": "never fetched\n"})
    repo.git("config", "uploadpack.allowFilter", "true")
    repo.git("clone", "--filter=blob:none", "--sparse", repo.root.as_uri(), "../partial")
    shutil.rmtree(repo.root)
    return Repo(repo.root.parent / "partial", is_new=False)


def sha256(repo):
    made = Repo(repo.root.parent / "long", "--object-format=sha256")
    made.save({"a": LINES})
    return made


def pipe(repo):
    os.mkfifo(repo.root / "pipe")
    repo.write({"b": None})
    os.mkfifo(repo.root / "b")


def reflogs(repo):
    repo.git("config", "core.logAllRefUpdates", "always")


def separate(repo):
    made = Repo(repo.root.parent / "home", f"--separate-git-dir={repo.root.parent}/home.git")
    made.save({"a": LINES})
    made.git("init", "--separate-git-dir=data")
    return made


STATES = [index_lock, conflict, unborn, linked, sparse, split_index, assumed, skipped, announced, forced, partial]


@pytest.mark.parametrize("state", [*STATES, sha256, pipe, reflogs, separate])
def test_a_note_is_recorded_and_undone_and_git_is_left_as_it_was(repo, state):
    repo = state(repo) or repo
    own = git_folder(repo)
    # The size stays, and all of this is within a second of the last `git add`.
    first = repo.note(repo.edited("a", "line 2\n", "LINE 2\n") | {"new": "1\n"})
    second = repo.note(repo.edited("a", "line 20\n", "LINE 20\n"))
    assert changed_lines(patch(first)) == ["-line 2", "+LINE 2", "+1"]
    assert changed_lines(patch(second)) == ["-line 20", "+LINE 20"]
    assert repo.undo(first) == ["a", "new"]
    assert repo.read("a") == LINES.replace("line 20", "LINE 20")
    assert git_folder(repo) == own


@pytest.mark.parametrize("state", [index_lock, conflict, linked, sparse, split_index, announced, partial, sha256, pipe])
def test_all_changes_against_a_commit_are_those_that_git_sees(repo, state):
    repo = state(repo) or repo
    repo.write(repo.edited("a", "line 2\n", "LINE 2\n") | {"new": "1\n", "x.o": ""})
    own, found = git_folder(repo), since(repo)
    assert git_folder(repo) == own
    assert not repo.git("for-each-ref", "refs/thenq")
    assert (found["a"], found["new"]) == (("modified", 1, 1), ("added", 1, 0))
    listed = repo.git("ls-files", "--modified", "--others", "--exclude-standard").split()
    assert found.keys() == set(listed) - ({"b"} if state is conflict else set())


def test_odd_names_are_kept(repo):
    names = ["two words", "new\nline", "-dash", ":(glob)colon", 'quo"te\\', "tab\t", "ü/*", os.fsdecode(b"caf\xe9")]
    repo.save({name: f"{name}\n{LINES}" for name in names[::2]})
    was = repo.state()
    note = repo.note({name: f"changed {number}\n" for number, name in enumerate(names)})
    done = repo.state()
    assert kinds(note).keys() == {*names[:-1], "caf\ufffd"}
    repo.git("apply", "--reverse", stdin=patch(note))
    assert repo.state() == was
    repo.redo(note)
    assert repo.state() == done
    repo.commit(note)
    assert not repo.git("status", "--short")


def test_an_old_edit_within_the_second_of_its_git_add_is_recorded(repo):
    repo.age("b")
    repo.write({"b": "BEE\n"})
    for name in ("b", ".git/index"):
        os.utime(repo.root / name, (1e9, 1e9))
    assert changed_lines(patch(repo.note({"b": None}))) == ["-BEE"]


def test_a_changed_file_is_read_once_until_it_changes_again(repo, monkeypatch):
    repo.write({"one": "1\n", "two": "1\n"})
    os.utime(repo.root / "two", (1, 1))
    monkeypatch.setattr(record, "_SETTLED_SECONDS", 0)
    before, content, read = repo.take(), survey.content, []
    monkeypatch.setattr(survey, "content", lambda path, limit: (read.append(path.name), content(path, limit))[1])
    repo.write({"two": "2\n"})
    os.utime(repo.root / "two", (1, 1))
    assert kinds((before, repo.take())) == {"two": "modified"}
    assert read == ["two"]


def test_the_index_is_followed_for_what_is_ignored(repo):
    repo.take()
    repo.write({"build/kept": "1\n", "build/made": "1\n"})
    repo.git("add", "--force", "build/kept")
    assert kinds(repo.note({"build/kept": "2\n", "build/made": "2\n"})) == {"build/kept": "modified"}
    assert kinds(repo.note({"build/kept": None})) == {"build/kept": "deleted"}
    repo.git("rm", "--cached", "b")
    repo.write({".gitignore": "b\n"})
    assert kinds(repo.note({"b": "a secret now\n"})) == {}
    repo.git("rm", "a")
    repo.write({".gitignore": "a\n"})
    assert kinds(repo.note({"a": "back as a secret\n"})) == {}


def test_an_ignored_folder_in_place_of_a_file_is_not_taken_for_new_later(repo):
    repo.save({"build": "a file\n"})
    repo.note({"build": None, "build/precious": "1\n"})
    assert kinds(repo.note({".gitignore": ""})) == {".gitignore": "modified"}


def test_the_users_own_patterns_count(repo):
    repo.write({"../ignore": "one\n", ".git/info/exclude": "two\n"})
    repo.git("config", "--global", "core.excludesFile", "~/ignore")
    assert left_out(repo.note({"one": "", "two": ""})) == [("one", "ignored", True), ("two", "ignored", True)]


def test_a_file_that_goes_while_it_is_recorded_counts_as_gone(repo, monkeypatch):
    before, surveyed = repo.take(), survey.of
    repo.write({"a": "short\n", "brief": "1\n"})

    def then_removed(*arguments):
        found = surveyed(*arguments)
        repo.write({"a": None, "brief": None})
        os.mkfifo(repo.root / "brief")
        return found

    monkeypatch.setattr(survey, "of", then_removed)
    assert kinds((before, repo.take())) == {"a": "deleted"}


def test_what_cannot_be_read_is_named_and_never_taken_for_new(repo):
    repo.save({"shut/tracked": "1\n"})
    repo.write({"shut/tracked": "edited\n", "shut/other": "1\n", "secret": "1\n"})
    for name in ("shut", "secret"):
        (repo.root / name).chmod(0)
    as_user = ["setpriv", "--bounding-set=-dac_override,-dac_read_search"]
    ref = subprocess.check_output([*as_user, sys.executable, "-c", TAKING, repo.root, "1"], text=True).strip()
    (repo.root / "shut").chmod(0o755)
    after = repo.take()
    note = type(after)(root=after.root, repository=after.repository, ref=ref, at=0), after
    assert kinds(note) == {}
    assert [each[:2] for each in left_out(note)] == [("shut/", "unreadable"), ("secret", "unreadable")]


def test_no_program_that_the_repository_names_is_run(repo):
    repo.save({".gitattributes": "a filter=one diff=x merge=x\nb filter=two\nnew filter=three\n"})
    trap, sprung = repo.root.parent / "trap", repo.root.parent / "sprung"
    trap.write_text(f'#!/bin/sh\necho "$0 $*" >>{sprung}\nexit 1\n')
    trap.chmod(0o755)
    for name in ("post-index-change", "reference-transaction", "pre-auto-gc", "post-checkout", "post-merge"):
        for folder in (repo.root / ".git/hooks", repo.root.parent):
            (folder / name).symlink_to(trap)
    keys = ["core.fsmonitor", "diff.external", "diff.x.textconv", "diff.x.command", "merge.x.driver", "core.pager"]
    for key in [*keys, "filter.one.clean", "filter.one.smudge", "hook.trap.command", "core.alternateRefsCommand"]:
        repo.git("config", key, trap)
    repo.git("config", "hook.trap.event", "reference-transaction")
    repo.git("config", "gc.auto", "1")
    repo.git("config", "--global", "filter.two.process", trap)
    repo.git("config", "--global", "merge.default", "x")
    with pytest.MonkeyPatch.context() as patched:
        patched.setenv("GIT_EXTERNAL_DIFF", str(trap))
        patched.setenv("GIT_CONFIG_PARAMETERS", f"'filter.three.clean={trap}'")
        for hooks in (".git/hooks", repo.root.parent):
            repo.git("config", "core.hooksPath", hooks)
            first = repo.note(repo.edited("a", "line 2\n", "LINE 2\n") | {"b": "BEE\n", "new": "1\n"})
            os.utime(repo.root / ".git/index")
            repo.note(repo.edited("a", "line 2", "Line 2"))
            assert len(changed_lines(patch(first))) == 5
            assert "new" in since(repo)
            assert repo.undo(first) == ["a", "b", "new"]
            assert pruning.prune(repo.root / ".git", 0, 1) == 1
            repo.write({"a": LINES})
    assert not sprung.exists()
    repo.git("add", "--all", fine=True)
    assert sprung.exists()


def test_checkpoints_outlast_gc_and_show_in_no_log(repo):
    repo.write({"staged": "only ever in the index\n"})
    repo.git("add", "staged")
    log = repo.git("log", "--all", "--format=%H")
    note = repo.note({"staged": "changed\n", "new": "never added\n"})
    repo.git("rm", "--force", "staged")
    repo.git("gc", "--prune=now")
    repo.git("fsck", "--full")
    assert changed_lines(patch(note)) == ["+never added", "-only ever in the index", "+changed"]
    assert repo.git("log", "--all", "--format=%H") == log

    repo.git("update-ref", "--stdin", stdin="".join(f"delete {each.ref}\n" for each in note).encode())
    repo.git("gc", "--prune=now")
    with pytest.raises(compare.GoneError):
        patch(note)
    assert kinds(repo.note({"b": "2\n"})) == {"b": "modified"}


@pytest.mark.parametrize(("limit", "value", "cause"), [("MAX_FILES", 3, "4 files"), ("MAX_BYTES", LIMIT, "such as")])
def test_too_much_is_refused_before_any_of_it_is_copied(repo, monkeypatch, limit, value, cause):
    monkeypatch.setattr(survey, limit, value)
    repo.take()
    repo.write({f"node_modules/{number}": str(number) * 5000 for number in range(4)})
    for act in (repo.take, lambda: since(repo)):
        with pytest.raises(GitError, match=rf"{cause}.*\.gitignore"):
            act()
    assert not list(repo.root.glob(".git/thenq/objects/*/*"))
    repo.save({})
    assert kinds(repo.note({"b": "2\n"})) == {"b": "modified"}


def test_filtered_files_beyond_their_limit_are_left_out(repo, monkeypatch):
    monkeypatch.setattr(base, "MAX_FILTERED_BYTES", 100)
    repo.save({".gitattributes": "*.psd filter=any\n", "small.psd": "s" * 60, "big.psd": "b" * 70})
    note = repo.note({"small.psd": "new"})
    assert (kinds(note), left_out(note)) == ({"small.psd": "modified"}, [("big.psd", "large", False)])


def test_a_folder_that_is_no_checkout_is_named_so(tmp_path):
    with pytest.raises(GitError, match="not a git repository"):
        record.take(tmp_path, LIMIT)


def test_threads_and_processes_record_and_prune_at_once(repo):
    before = repo.take()
    repo.write({"b": "2\n"})
    with subprocess.Popen([sys.executable, "-c", TAKING, repo.root, "8"], stdout=subprocess.PIPE) as other:
        with ThreadPoolExecutor(4) as pool:
            pruned = [pool.submit(pruning.prune, repo.root / ".git", 0, 99) for _ in range(2)]
            taken = list(pool.map(lambda _: repo.take(), range(8)))
        assert len(set(other.stdout)) == 8
    assert all(each.result() for each in pruned)
    assert [kinds((before, after)) for after in taken] == [{"b": "modified"}] * 8


def test_the_lock_keeps_out_other_threads_but_not_its_own_or_another_worktree(repo):
    other, order = linked(repo), []
    waiting = threading.Thread(target=lambda: order.append(repo.take()))
    with record.locked(repo.root):
        waiting.start()
        repo.take()
        with ThreadPoolExecutor() as pool:
            pool.submit(other.take).result()
        order.append("released")
    waiting.join()
    assert order[0] == "released"
    assert len(order) == 2


def test_a_kill_at_any_moment_harms_no_later_checkpoint(repo):
    chance, before = random.Random(0), repo.take()
    for number in range(6):
        repo.write({"b": f"{number}\n"})
        with subprocess.Popen([sys.executable, "-c", TAKING, repo.root, "999"], stdout=subprocess.PIPE) as taking:
            taking.stdout.readline()
            # So that every other kill meets the making of a base.
            if number % 2:
                shutil.rmtree(repo.root / ".git/thenq/bases", ignore_errors=True)
            time.sleep(chance.random() / 30)
            taking.kill()
        assert changed_lines(patch((before, repo.take()))) == ["-bee", f"+{number}"]


def test_pruning_goes_by_age_and_count_and_leaves_nothing_behind(repo):
    folder = repo.root / ".git"
    old, middle, new = (repo.note({"b": f"{number}\n"}) for number in range(3))
    repo.git("pack-refs", "--all")
    assert pruning.prune(folder, 0, 6) == 6
    assert pruning.prune(folder, old[1].at + 0.001, 6) == 4
    assert changed_lines(patch(middle)) == ["-0", "+1"]
    assert pruning.prune(folder, 0, 2) == 2
    assert changed_lines(patch(new)) == ["-1", "+2"]
    assert len(list(folder.glob("thenq/objects/*/*"))) == 2
    with pytest.raises(compare.GoneError):
        patch(middle)
    assert pruning.prune(folder, time.time(), 2) == 0
    assert not repo.git("for-each-ref", "refs/thenq")
    assert not [path for path in folder.glob("thenq/**/*") if path.is_file()]
    assert kinds(repo.note({"b": "3\n"})) == {"b": "modified"}


def test_a_diff_outlasts_its_worktree_but_not_its_repository(repo):
    worktree = linked(repo)
    note = worktree.note({"b": "2\n"})
    repo.git("worktree", "remove", "--force", worktree.root)
    repo.git("gc", "--prune=now")
    assert changed_lines(patch(note)) == ["-bee", "+2"]
    with pytest.raises(GitError):
        worktree.undo(note)
    shutil.rmtree(repo.root)
    with pytest.raises(compare.GoneError):
        patch(note)
    assert pruning.prune(repo.root / ".git", 0, 9) == 0
