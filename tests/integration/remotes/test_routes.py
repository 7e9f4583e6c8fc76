"""This machine's routes, for what is on a remote."""

import io
import json
import random
import shlex
import urllib.request
from contextlib import closing
from pathlib import Path
from urllib.error import HTTPError

import psutil
import pytest
import simple_websocket
from PIL import Image

from harness.projects import repository
from harness.remote import Box
from harness.waiting import wait_for
from harness.world import World
from thenq.services.remotes.files import PART_BYTES


@pytest.fixture(scope="module")
def box():
    with World() as near, Box(near) as made:
        near.serve()
        made.install_hooks()
        (made.home / ".bash_profile").write_text('export PATH="/from/the/profile:$PATH" A_KEY=there\n')
        made.add()
        repository(made, "api")
        made.pane = made.stand_in("api")
        made.session = wait_for(lambda: [each for each in near.state()["sessions"] if each["state"] == "idle"])[0]
        yield made


def is_backend_of(world, process):
    return "--here" in (process["cmdline"] or ()) and (process["environ"] or {}).get("HOME") == str(world.home)


def refusal(world, *request):
    with pytest.raises(HTTPError) as caught:
        world.api(*request)
    return caught.value.code, json.load(caught.value)["error"]


def raw(world, path, data=None):
    base, _, token = world.url.partition("/?token=")
    with urllib.request.urlopen(urllib.request.Request(base + path, data, {"Authorization": f"Bearer {token}"})) as got:
        return got.read()


def socket_of(world, path):
    base, _, token = world.url.partition("/?token=")
    return closing(simple_websocket.Client.connect(f"{base.replace('http', 'ws')}{path}?token={token}"))


def add(box, text, **more):
    return box.near.api("/api/notes", {"text": text, "session": box.session["id"], **more})


def test_a_session_has_its_machine_before_its_id_and_its_folders(box):
    there = box.state()["sessions"][0]
    assert box.session["machine"] == "box" and there["machine"] is None
    assert (box.session["id"], box.session["project_path"]) == (f"box:{there['id']}", f"box:{there['project_path']}")
    assert (box.session["label"], box.session["cwd"]) == (there["label"], there["cwd"])
    assert box.near.api("/api/folders?path=box:~/a") == ["box:~/api"]
    assert [each["path"] for each in box.near.api("/api/projects?machine=box")] == [box.session["project_path"]]
    assert not [each for each in box.near.api("/api/projects") if str(box.home) in each["path"]]


def test_the_backend_there_has_the_login_environment_and_nothing_of_the_connection(box):
    (backend,) = (each for each in psutil.process_iter(["cmdline", "environ"]) if is_backend_of(box, each.info))
    variables = backend.environ()
    folders = variables["PATH"].split(":")
    assert variables["A_KEY"] == "there" and not [name for name in variables if name.startswith("SSH_")]
    assert folders[0] == box.env["PATH"].split(":")[0] and folders.index("/from/the/profile") < folders.index(
        "/usr/bin"
    )


def test_a_note_is_edited_sent_and_read_by_its_own_id(box):
    near, note = box.near, add(box, "first")
    assert (note["machine"], note["hold"]) == ("box", "auto_off")
    near.api(f"/api/notes/{note['id']}", {"text": "write [[bash echo hi > made.txt]] [[say **Done**]]"}, "PATCH")
    assert box.note(note["id"])["text"] == near.note(note["id"])["text"] != "first"
    near.api(f"/api/notes/{note['id']}/send", {})
    request = wait_for(lambda: near.state()["sessions"][-1]["request"])
    assert [each["id"] for each in near.api("/api/waiting")] == [box.session["id"]]
    near.api(f"/api/sessions/{box.session['id']}/requests/{request['id']}", {"allow": True})
    box.wait_note(note["id"], status="done")
    result = near.api("/api/timeline?machine=box")[0]
    assert (result["id"], result["session_label"]) == (note["id"], "box:api") and result["result_html"]
    near.api("/api/results/read", {"notes": [note["id"]]})
    assert not box.note(note["id"])["unread"]
    kinds = [
        each["kind"] for each in map(json.loads, near.thenq("events").stdout.splitlines()) if each["note"] == note["id"]
    ]
    assert [kind for kind in kinds if kind != "held"] == ["added", "sent", "received", "done"]


def test_an_image_is_carried_but_no_other_file_that_a_text_names(box):
    Image.new("RGB", (8, 8), "red").save(png := io.BytesIO(), "PNG")
    (secret := box.near.home / "secret.png").write_bytes(png.getvalue())
    saved = json.loads(raw(box.near, "/api/images", png.getvalue()))
    note = add(box, f"Look\n{saved['quoted']}\n{secret}")
    (copy,) = (box.data / "images").iterdir()
    assert note["text"] == f"Look\n'{copy}'\n{secret}" and not list(box.data.rglob("secret*"))
    assert Image.open(io.BytesIO(raw(box.near, f"/api/thumbnail?path=box:{copy}"))).getpixel((0, 0)) == (255, 0, 0)
    box.near.api(f"/api/notes/{note['id']}/delete", {})


def test_a_file_of_several_parts_arrives_whole(box):
    data = random.Random(1).randbytes(2 * PART_BYTES + 1)
    note = add(box, json.loads(raw(box.near, "/api/files?name=it's%20big.bin", data))["quoted"])
    (path,) = shlex.split(note["text"])
    assert Path(path).is_relative_to(box.data) and Path(path).read_bytes() == data


def test_an_idea_moves_there_with_its_id_and_never_back(box):
    near, here = box.near, box.near.stand_in("here")
    idea = near.api("/api/notes", {"text": "an idea"})
    moved = near.api(f"/api/notes/{idea['id']}/move", {"session": box.session["id"]})
    assert (moved["id"], moved["machine"], moved["created_at"]) == (idea["id"], "box", idea["created_at"])
    assert "stays on that machine" in refusal(near, f"/api/notes/{idea['id']}/move", {"session": here.session_id})[1]
    near.api(f"/api/notes/{idea['id']}/move", {"session": "ideabox"})
    near.wait_note(idea["id"], session=None, machine="box")


def test_a_refused_note_is_not_added(box):
    before = box.near.state()
    code, error = refusal(box.near, "/api/notes", {"text": "for nobody", "session": "box:00000000"})
    after = box.near.state()
    assert (code, error.partition(":")[0]) == (404, "On the machine box") and (after["notes"], after["problems"]) == (
        before["notes"],
        [],
    )


def test_a_key_adds_once_from_here_and_names_another_note_if_it_was_used_there(box):
    first = add(box, "first", key="once")
    assert box.near.api("/api/notes", {"text": "again", "key": "once"}) == first

    there = box.api("/api/notes", {"text": "there", "key": "same"})
    wait_for(lambda: there["id"] in [each["id"] for each in box.near.state()["notes"]])
    here = box.near.api("/api/notes", {"text": "here", "key": "same"})
    assert there["id"] == here["id"]
    assert refusal(box.near, f"/api/notes/{here['id']}/delete", {})[0] == 409
    wait_for(lambda: f"box:{there['id']}" in [each["id"] for each in box.near.state()["notes"]])
    box.near.api(f"/api/notes/box:{there['id']}/delete", {})
    assert (box.note(there["id"])["status"], box.near.note(here["id"])["status"]) == ("deleted", "queued")


def test_an_open_edit_holds_the_note_there(box):
    note = add(box, "to edit")
    with socket_of(box.near, "/ws") as page:
        page.send(json.dumps({"type": "editing", "note": note["id"]}))
        box.wait_note(note["id"], editing=True, edit_left=False)
        box.cut()
        box.wait_note(note["id"], editing=True, edit_left=True)
        box.mend()
        box.wait_note(note["id"], editing=True, edit_left=False)
        page.send(json.dumps({"type": "editing", "note": None}))
        box.wait_note(note["id"], editing=False)


def test_the_terminal_takes_keys_and_shows_the_screen(box):
    with socket_of(box.near, f"/ws/sessions/{box.session['id']}/shell") as terminal:
        terminal.send(json.dumps({"type": "fit", "columns": 80, "rows": 24}))
        terminal.send(b"echo $HOME-$((6*7))\r")
        shown = b""
        while f"{box.home}-42".encode() not in shown:
            message = terminal.receive(30)
            assert message is not None, shown
            shown += message if isinstance(message, bytes) else b""


def test_its_words_follow_the_language_here(box):
    box.config.parent.mkdir(parents=True, exist_ok=True)
    box.config.write_text('notify = "maybe"\n')
    english = wait_for(lambda: box.machine()["faults"])
    box.near.thenq("config", "set", "language", "de")
    wait_for(lambda: box.machine()["faults"] not in (english, []))
    box.near.thenq("config", "set", "language", "en")
    box.wait_machine(faults=english, state="online")


def test_this_machine_and_one_that_is_added_already_are_refused(box):
    assert "added already, as box" in box.near.thenq("remote", "add", "twin", box.target, check=False).stderr
    box.near.put_program("itself", f'HOME={box.near.home} exec thenq "$@"')
    itself = box.near.thenq("remote", "add", "me", box.target, "--command", box.near.home / "bin/itself", check=False)
    assert "is this machine" in itself.stderr
    assert [each["name"] for each in box.near.api("/api/remotes")] == ["box"]
