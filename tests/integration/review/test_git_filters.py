"""Files that git stores in another form than they have: encrypted, in Git LFS, or with other line ends."""

import pytest

from harness import checkpoints
from harness.checkpoints import LINES, changed_lines, patch, since

repo = checkpoints.repo
CRLF = LINES.replace("\n", "\r\n")
ROT13 = "tr a-z n-za-m"
# The attributes of the file, a command that sets them up, and its text.
FORMS = {
    "git-crypt": ("filter=git-crypt diff=git-crypt", ["crypt", "init"], LINES),
    "lfs": ("filter=lfs diff=lfs merge=lfs -text", ["lfs", "install", "--local"], LINES),
    "same size": ("filter=rot", ["config", "filter.rot.clean", ROT13], LINES),
    "lossy": ("filter=strip", ["config", "filter.strip.clean", "grep -v output"], LINES + "output\n"),
    "eol": ("text eol=crlf", ["status"], CRLF),
    "text=auto": ("text=auto", ["status"], CRLF),
    "autocrlf": ("", ["config", "core.autocrlf", "true"], CRLF),
    "ident": ("ident", ["status"], LINES + "$Id: 0 $\n"),
    "encoding": ("working-tree-encoding=ISO-8859-1", ["status"], LINES + "caf\udce9\n"),
}


@pytest.fixture(params=FORMS)
def text(request, repo):
    attributes, command, text = FORMS[request.param]
    repo.git(*command)
    repo.git("config", "filter.rot.smudge", ROT13)
    repo.save({".gitattributes": f"*.x {attributes}\n", "file.x": text, "same.x": text})
    repo.age("file.x")
    return text


def stored(repo, text):
    return repo.git("hash-object", "--stdin", "--path=file.x", stdin=text.encode(errors="surrogateescape"))


def test_diff_undo_and_commit_each_use_the_right_form(repo, text):
    assert since(repo) == {}
    first, second, _ = (repo.note(repo.edited("file.x", f"line 1{digit}", f"secret {digit}")) for digit in "059")
    done = repo.read("file.x")
    assert [line.strip() for line in changed_lines(patch(first))] == ["-line 10", "+secret 0"]
    assert since(repo).keys() == {"file.x"}
    repo.undo(first)
    assert repo.read("file.x") == done.replace("secret 0", "line 10")
    repo.redo(first)
    repo.git("add", "file.x")
    repo.commit(second)
    assert repo.git("rev-parse", "HEAD:file.x") == stored(repo, text.replace("line 15", "secret 5"))
    assert repo.git("rev-parse", ":file.x") == stored(repo, done)
    repo.commit(repo.note({"new.x": done}))
    assert repo.git("rev-parse", "HEAD:new.x") == stored(repo, done)
    assert repo.read("file.x") == done


def test_no_object_of_the_repository_has_an_encrypted_files_plain_text(repo):
    repo.git("crypt", "init")
    # The rule comes only after the file.
    early = repo.note({"key.x": "hunter2\n" + LINES})
    repo.commit(repo.note({".gitattributes": "*.x filter=git-crypt\n"}))
    repo.commit(early)
    note = repo.note(repo.edited("key.x", "line 9", "hunter3"))
    repo.note(repo.edited("key.x", "line 19", "hunter4"))
    repo.undo(note)
    repo.redo(note)
    repo.commit(note)
    since(repo)
    everything = repo.git("cat-file", "--batch-all-objects", "--batch")
    assert "GITCRYPT" in everything
    assert "hunter" not in everything


@pytest.mark.parametrize("rule", ["text=auto", "text"])
def test_a_file_that_was_committed_with_crlf_is_treated_as_git_add_does(repo, rule):
    repo.save({"dos": CRLF})
    repo.write({".git/info/attributes": f"dos {rule}\n"})
    repo.commit(repo.note(repo.edited("dos", "line 9", "nine")))
    repo.git("add", "dos")
    assert not repo.git("status", "--short")
    assert ("\r" in repo.git("show", "HEAD:dos")) == (rule == "text=auto")


def test_line_ends_from_a_rule_that_has_gone_are_kept(repo):
    repo.git("config", "core.autocrlf", "true")
    repo.save({"dos": CRLF})
    repo.age("dos")
    repo.git("config", "core.autocrlf", "false")
    repo.undo(repo.note({"dos": None}))
    assert repo.read("dos") == CRLF
