"""Committing one note's change."""

import multiprocessing

import psutil
import pytest

from harness import checkpoints
from harness.checkpoints import LINES, Repo, changed_lines, refusal
from harness.waiting import wait_for
from thenq.system.git import GitError

repo = checkpoints.repo


def line(repo, number):
    return repo.edited("a", f"line {number}\n", f"new {number}\n")


def lines(repo, *arguments):
    return [each for each in changed_lines(repo.git(*arguments)) if each[0] == "+"]


def test_only_the_note_is_committed_and_what_was_staged_stays_so(repo):
    repo.write(line(repo, 2) | {"staged": "s\n", "announced": "i\n"})
    repo.git("add", "a", "staged")
    repo.git("add", "--intent-to-add", "announced")
    repo.write(line(repo, 8))
    note = repo.note(line(repo, 14) | {"new": "n\n", "b": None})
    repo.write(line(repo, 20))
    was = repo.state()
    made = repo.commit(note, message="#1 first\n\n$(id) ü\n")
    assert repo.git("log", "-1", "--format=%H %B") == f"{made} #1 first\n\n$(id) ü\n\n"
    assert lines(repo, "show") == ["+new 14", "+n"]
    assert lines(repo, "diff", "--cached") == ["+new 2", "+s"]
    assert lines(repo, "diff") == ["+new 8", "+new 20", "+i"]
    assert repo.git("status", "--short") == "MM a\n A announced\nA  staged\n"
    assert repo.state() == was
    assert refusal(repo, repo.commit, note) == ("nothing", [])


def test_a_change_that_the_agent_staged_is_committed_once(repo):
    note = repo.note(line(repo, 2) | {"new": "n\n", "announced": "i\n"})
    repo.git("add", "a", "new")
    repo.git("add", "--intent-to-add", "announced")
    repo.commit(note)
    assert not repo.git("status", "--short")


def test_a_change_that_needs_other_work_is_refused(repo):
    repo.write(line(repo, 2) | {"earlier": "1\n", "b": None})
    assert refusal(repo, repo.commit, repo.note(repo.edited("a", "new 2", "newer"))) == ("depends", ["a"])
    assert refusal(repo, repo.commit, repo.note({"earlier": "2\n"})) == ("depends", ["earlier"])
    assert refusal(repo, repo.commit, repo.note({"b/inner": "1\n"})) == ("depends", ["b"])


def test_staged_work_on_the_same_lines_is_refused(repo):
    note = repo.note({"b": "2\n"})
    repo.write({"b": "3\n"})
    repo.git("add", "b")
    assert refusal(repo, repo.commit, note) == ("staged", ["b"])


@pytest.mark.parametrize("command", ["merge", "rebase", "cherry-pick"])
def test_nothing_is_committed_into_a_merge_or_the_like(repo, command):
    repo.git("switch", "-c", "other")
    repo.save({"b": "theirs\n"})
    repo.git("switch", "main")
    repo.save({"b": "ours\n"})
    repo.git(command, "other", fine=True)
    repo.git("add", "b")
    assert refusal(repo, repo.commit, repo.note(line(repo, 2))) == ("under_way", [])


def test_the_first_commit_and_one_on_no_branch(tmp_path):
    repo = Repo(tmp_path / "new", "--object-format=sha256")
    repo.write({"other": "1\n"})
    first = repo.commit(repo.note({"a": LINES}))
    repo.git("switch", "--detach")
    repo.commit(repo.note(line(repo, 2)))
    assert repo.git("rev-parse", "main", "HEAD~").split() == [first, first]
    assert repo.git("status", "--short") == "?? other\n"


@pytest.mark.parametrize("setup", ["sparse-checkout set --sparse-index in", "update-index --split-index"])
def test_a_sparse_or_split_index_stays_whole(repo, setup):
    repo.save({"in/x": "1\n", "out/y": "1\n"})
    repo.git("worktree", "add", "../linked")
    linked = Repo(repo.root.parent / "linked", is_new=False)
    linked.git(*setup.split())
    marks = linked.git("ls-files", "-t")
    linked.commit(linked.note({"in/x": "2\n"}))
    assert linked.git("show", "--format=", "--name-only") == "in/x\n"
    assert (linked.git("status", "--short"), linked.git("ls-files", "-t")) == ("", marks)


def test_hooks_see_only_the_change_and_the_commit_is_signed(repo):
    repo.hook("pre-commit", "git diff --cached --name-only >../seen")
    repo.hook("commit-msg", 'echo "Checked: yes" >>"$1"')
    repo.hook("signer", 'cat >/dev/null; printf "\\n[GNUPG:] SIG_CREATED \\n" >&2; echo "the signature"')
    repo.git("config", "gpg.program", repo.root / ".git/hooks/signer")
    repo.git("config", "commit.gpgSign", "true")
    repo.git("config", "commit.verbose", "true")
    repo.write({"b": "staged\n"})
    repo.git("add", "b")
    repo.commit(repo.note(line(repo, 2)), message="Do it\n")
    assert repo.read("../seen") == "a\n"
    assert repo.git("cat-file", "commit", "HEAD").endswith("gpgsig the signature\n\nDo it\nChecked: yes\n")


def test_a_hook_that_fails_or_a_lock_is_reported_with_nothing_changed(repo):
    note = repo.note(line(repo, 2))
    was = repo.git("log"), (repo.root / ".git/index").read_bytes()
    repo.hook("pre-commit", "echo the linter says no; exit 1")
    with pytest.raises(GitError, match="the linter says no"):
        repo.commit(note)
    assert not (repo.root / ".git/index.lock").exists()
    repo.write({".git/index.lock": "theirs"})
    with pytest.raises(GitError, match=r"index\.lock"):
        repo.commit(note)
    assert repo.read(".git/index.lock") == "theirs"
    assert (repo.git("log"), (repo.root / ".git/index").read_bytes()) == was


def test_a_hook_may_put_other_work_aside_meanwhile(repo):
    repo.hook("pre-commit", "git diff >../rest && git checkout -- . && cp a ../seen && git apply ../rest")
    note = repo.note(line(repo, 2))
    repo.write(line(repo, 20) | {"b": "staged\n"})
    repo.git("add", "b")
    was = repo.state()
    repo.commit(note)
    assert repo.read("../seen") == repo.git("show", "HEAD:a") == LINES.replace("line 2\n", "new 2\n")
    assert (repo.state(), repo.git("status", "--short")) == (was, " M a\nM  b\n")


def test_a_hook_may_format_the_change_but_not_sweep_in_other_work(repo):
    repo.hook("pre-commit", "git diff --cached -z --name-only | xargs -0 sed -i s/ugly/neat/; git add --all")
    repo.commit(repo.note({"b": "ugly\n"}))
    assert (repo.git("show", "HEAD:b"), repo.git("status", "--short")) == ("neat\n", "")
    note = repo.note(line(repo, 2))
    repo.write(line(repo, 20) | {'lö"se': "1\n"})
    assert refusal(repo, repo.commit, note) == ("depends", ["a", 'lö"se'])


def test_a_commit_that_arrives_meanwhile_is_not_reverted(repo):
    repo.save({"b": "theirs\n"})
    theirs = repo.git("rev-parse", "HEAD")
    repo.git("reset", "--hard", "HEAD~")
    note = repo.note(line(repo, 2))
    # This one runs after thenq has read HEAD, and before `git commit` does.
    repo.hook("post-index-change", f"git update-ref HEAD {theirs}")
    with pytest.raises(GitError, match="HEAD moved"):
        repo.commit(note)
    assert repo.git("rev-parse", "HEAD") == theirs


def test_a_kill_during_a_hook_leaves_no_lock_and_no_commit(repo):
    note, head = repo.note(line(repo, 2)), repo.git("rev-parse", "HEAD")
    repo.hook("pre-commit", "echo $PPID >../git; while test -e .git/index.lock; do sleep 0.02; done")
    committing = multiprocessing.get_context("spawn").Process(target=repo.commit, args=[note])
    committing.start()
    git = psutil.Process(int(wait_for(lambda: (repo.root / "../git").exists() and repo.read("../git"))))
    committing.kill()
    committing.join()
    git.wait(30)
    assert repo.git("rev-parse", "HEAD") == head
    repo.hook("pre-commit", "")
    repo.commit(note)
    assert not repo.git("status", "--short")


def test_modes_count_only_where_git_heeds_them(repo):
    repo.git("config", "core.fileMode", "false")
    (repo.root / "a").chmod(0o755)
    repo.commit(repo.note(lambda: (repo.write(line(repo, 2)), (repo.root / "b").chmod(0o755))))
    assert repo.git("show", "--format=", "--summary", "--name-only") == "a\n"
    assert "100755" not in repo.git("ls-tree", "HEAD")
