"""What replacing or removing a file of the user's keeps."""

import contextlib
import errno
import json
import os
import subprocess
from pathlib import Path

import pytest

from harness.todo_project import HEAD, opened
from thenq.core.errors import StaleError
from thenq.services.workspace import code_files

NOBODY = 65534


@pytest.fixture
def project(world, monkeypatch):
    with opened(world, monkeypatch) as made:
        yield made


def save(project, path, text, **more):
    session = project.app.sessions.get(project.id)
    return code_files.save(
        project.app, session, path, text, code_files.read(project.app, session, path).version, **more
    )


def test_a_save_keeps_the_owner_the_mode_and_the_attributes(project):
    (script := project.root / "run.sh").write_text("old\n")
    # In a user namespace there is no other owner to give.
    with contextlib.suppress(OSError):
        os.chown(script, NOBODY, NOBODY)
    script.chmod(0o2775)
    os.setxattr(script, "user.tag", b"red")
    before = script.stat()
    save(project, "run.sh", "new\n")
    after = script.stat()
    assert (after.st_uid, after.st_gid, after.st_mode) == (before.st_uid, before.st_gid, before.st_mode)
    assert (script.read_text(), os.getxattr(script, "user.tag")) == ("new\n", b"red")


@pytest.mark.parametrize("text", ["", "short\n", "a good deal longer than before\n"])
def test_a_save_reaches_every_hard_link(project, text):
    (file := project.root / "a.txt").write_text("the old text\n")
    os.link(file, other := project.root / "b.txt")
    save(project, "a.txt", text)
    assert other.read_text() == text and file.samefile(other) and len(list(project.root.iterdir())) == 2


def test_a_file_with_the_longest_name_is_saved(project):
    save(project, "n" * 255, "text")
    assert (project.root / ("n" * 255)).read_text() == "text"


def test_a_new_file_heeds_the_umask(project):
    before = os.umask(0o077)
    try:
        save(project, "new.txt", "private")
    finally:
        os.umask(before)
    assert (project.root / "new.txt").stat().st_mode & 0o777 == 0o600


def test_a_deleted_file_comes_back_in_its_form(project):
    (script := project.root / "run.sh").write_bytes(b"\xef\xbb\xbfone\r\ntwo")
    script.chmod(0o750)
    shown = code_files.read(project.app, project.app.sessions.get(project.id), "run.sh")
    script.unlink()
    save(project, "run.sh", "one\nthree", form=shown.form)
    assert (script.read_bytes(), script.stat().st_mode & 0o777) == (b"\xef\xbb\xbfone\r\nthree", 0o750)


def test_an_edited_line_keeps_its_end_among_mixed_ones(project):
    (file := project.root / "mixed.txt").write_bytes(b"one\ntwo\r\nthree\nfour")
    save(project, "mixed.txt", "one\ntwo!\nthree\nfour")
    assert file.read_bytes() == b"one\ntwo!\r\nthree\nfour"


@pytest.mark.parametrize("writer", ["editor", "draft"])
def test_a_change_while_the_new_text_goes_to_disk_is_kept(project, monkeypatch, writer):
    project.path.write_text(f"{HEAD}### WAIT\nwords\n")
    fsync = os.fsync

    def overtaken(file):
        # The store's journal is synced too.
        if Path(f"/proc/self/fd/{file}").resolve().parent == project.root:
            project.path.write_text("the agent's")
        fsync(file)

    monkeypatch.setattr(os, "fsync", overtaken)
    with pytest.raises(StaleError, match=r"TODO\.md"):
        save(project, "TODO.md", "mine") if writer == "editor" else project.send()
    assert [file.read_text() for file in project.root.iterdir()] == ["the agent's"] and project.notes() == []


@pytest.mark.parametrize(("linked", "kilobytes"), [(False, 100), (True, 100), (True, 40)])
def test_a_full_disk_leaves_the_old_text(project, linked, kilobytes):
    subprocess.run(["mount", "-t", "tmpfs", "-o", "size=64k", "tmpfs", project.root], check=True)
    try:
        (file := project.root / "a.txt").write_text("old")
        if linked:
            os.link(file, project.root / "b.txt")
        with pytest.raises(OSError, match=r"a\.txt") as refused:
            save(project, "a.txt", "x" * (kilobytes << 10))
        assert refused.value.errno == errno.ENOSPC
        assert [each.read_text() for each in project.root.iterdir()] == ["old"] * (1 + linked)
    finally:
        subprocess.run(["umount", project.root], check=True)


def test_settings_that_change_during_an_install_are_kept(world):
    world.claude_settings.parent.mkdir()
    world.claude_settings.write_text("{}")
    (stub := world.home / "bin/claude").parent.mkdir()
    stub.write_text(f'#!/bin/sh\necho \'{{"model": "opus"}}\' > {world.claude_settings}\necho 9.0.0\n')
    stub.chmod(0o755)
    done = world.thenq("install-hooks", env={"PATH": f"{stub.parent}:{world.env['PATH']}"}, check=False)
    assert json.loads(world.claude_settings.read_text()) == {"model": "opus"}
    assert done.returncode == 1 and "settings.json" in done.stderr


def test_an_empty_list_that_was_added_since_survives_the_uninstall(world):
    world.claude_settings.parent.mkdir()
    world.claude_settings.write_text('{"model": "opus"}')
    world.install_hooks()
    assert world.claude_settings.read_text().endswith("}")
    world.claude_settings.write_text(json.dumps(json.loads(world.claude_settings.read_text()) | {"allowed": []}))
    world.thenq("uninstall-hooks")
    assert json.loads(world.claude_settings.read_text()) == {"model": "opus", "allowed": []}


@pytest.mark.parametrize(
    ("place", "put", "take"),
    [
        (".claude/skills/thenq/SKILL.md", "install-hooks --agent claude", "uninstall-hooks"),
        (".config/fish/completions/thenq.fish", "install-desktop", "uninstall --purge"),
        (".config/autostart/thenq.desktop", "autostart on", "autostart off"),
    ],
)
def test_edits_of_a_file_that_thenq_wrote_are_kept_beside_it(world, place, put, take):
    path = world.home / place
    world.thenq(*put.split())
    ours = path.read_text()
    for command, edit in (put, "# first\n"), (take, "# second\n"):
        path.write_text(ours + edit)
        world.thenq(*command.split())
    kept = {each.name: each.read_text() for each in path.parent.iterdir()}
    assert kept == {f"{path.name}.~1~": ours + "# first\n", f"{path.name}.~2~": ours + "# second\n"}
