"""A note for a machine that is out of reach has one owner at every moment."""

import json
import subprocess
from urllib.error import HTTPError

import pytest

from harness.remote import Box
from harness.waiting import wait_for
from harness.world import THENQ
from thenq.core.errors import NotFoundError, ThenqError
from thenq.core.remotes.remote import Remote
from thenq.services.notes import queue
from thenq.store.todo_links import Filed


@pytest.fixture
def box(world):
    with Box(world) as made:
        world.serve()
        made.install_hooks()
        made.add()
        made.pane = made.stand_in("api")
        made.session = wait_for(lambda: [each for each in world.state()["sessions"] if each["state"] == "idle"])[0][
            "id"
        ]
        yield made


def add(box, text, **more):
    return box.near.api("/api/notes", {"text": text, "session": box.session, **more})


def refusal(world, *request):
    with pytest.raises(HTTPError) as caught:
        world.api(*request)
    return caught.value.code, json.load(caught.value)["error"]


def test_kept_notes_are_changed_here_and_outlast_a_restart_and_a_restore(world, box):
    theirs = add(box, "theirs")
    box.cut()
    box.wait_machine(state="offline")
    first, second, third, dropped = (add(box, text) for text in ("one", "two", "three", "four"))
    assert (first["hold"], first["machine"], first["in_transfer"]) == ("offline", None, False)
    world.api(f"/api/notes/{first['id']}", {"text": "one, edited"}, "PATCH")
    world.api(f"/api/notes/{third['id']}/move", {"position": 1})
    world.api(f"/api/notes/{dropped['id']}/delete", {})
    assert world.api(f"/api/notes/{second['id']}/send", {})["hold"] == "offline"
    assert refusal(world, f"/api/notes/{theirs['id']}/delete", {})[0] == 503
    assert refusal(world, f"/api/sessions/{box.session}/reply", {"text": "yes"})[0] == 503
    world.api("/api/pause", {"on": True})

    world.thenq("quit")
    assert "one, edited" in (world.data / "QUEUE.md").read_text()
    world.thenq("backup", "restore")
    world.serve()
    state = world.state()
    assert state["sessions"][0]["stale_since"] and state["machines"][0]["kept"] == 3
    assert [each["text"] for each in state["notes"]] == ["theirs", "three", "one, edited", "two"]

    box.mend()
    box.wait_machine(state="online", kept=0, paused=True)
    assert [each["text"] for each in box.state()["notes"]] == ["theirs", "three", "one, edited", "two"]
    assert box.note(second["id"])["hold"] == "paused"
    world.api("/api/pause", {"on": False})
    assert box.pane.wait_prompts(1) == ["two"]

    world.thenq("quit")
    world.thenq("backup", "restore")
    assert [json.loads(line)["text"] for line in world.thenq("export").stdout.splitlines()] == ["four"]


def test_a_note_whose_answer_is_lost_is_locked_and_arrives_once(world, box):
    box.freeze(only_answers=True)
    note_id = "0123456789ab"
    world.spawn(
        [
            "curl",
            "-s",
            "--json",
            json.dumps({"text": "once", "session": box.session, "id": note_id, "send": True}),
            world.url.replace("/?", "/api/notes?"),
        ]
    )
    assert box.pane.wait_prompts(1) == ["once"]
    box.cut()
    box.wait_machine(state="offline")
    assert world.note(note_id)["in_transfer"]
    for path, body, method in (
        ("", {"text": "twice"}, "PATCH"),
        ("/delete", {}, None),
        ("/move", {"session": "ideabox"}, None),
    ):
        assert "may have it already" in refusal(world, f"/api/notes/{note_id}{path}", body, method)[1]
    assert "may have it already" in world.thenq("delete", note_id, check=False).stderr

    world.kill_backend()
    box.mend()
    world.serve()
    box.wait_machine(state="online", kept=0)
    add(box, "after it", send=True)
    assert box.pane.wait_prompts(2) == ["once", "after it"]


def test_a_note_that_is_refused_later_or_whose_machine_is_removed_is_in_the_ideabox(world, box):
    box.cut()
    box.wait_machine(state="offline")
    stray = world.api("/api/notes", {"text": "for nobody", "session": "box:00000000", "send": True})
    box.api(f"/api/notes/{box.api('/api/notes', {'text': 'its own', 'key': 'k'})['id']}/done", {})
    keyed, awaited = add(box, "other words", key="k"), add(box, "awaited")
    add(box, "follows", send=True, conditions={"after": awaited["id"]})
    world.api(f"/api/notes/{awaited['id']}/done", {})
    box.mend()
    world.wait_note(stray["id"], session=None, status="queued", in_transfer=False)
    wait_for(lambda: any("did not take the note 'for nobody'" in each for each in world.state()["problems"]))
    box.wait_machine(kept=0)
    assert box.pane.wait_prompts(1) == ["follows"]
    assert "other words" in [each["text"] for each in world.state()["notes"] if not each["session"]]
    assert len(world.state()["problems"]) == 2

    box.cut()
    box.wait_machine(state="offline")
    assert world.api(f"/api/notes/{stray['id']}/move", {"session": box.session})["hold"] == "offline"
    for note in (stray, keyed):
        world.thenq("delete", note["id"])
    wait_for(lambda: not world.state()["problems"])
    kept, deleted = add(box, "kept", send=True), add(box, "deleted")
    world.api(f"/api/notes/{deleted['id']}/delete", {})
    assert world.api("/api/remotes/box", method="DELETE") == {"notes": [kept["id"]], "unsure": []}
    world.api(f"/api/notes/{deleted['id']}/restore", {})
    world.wait_note(deleted["id"], session=None)
    state = world.state()
    assert [(each["text"], each["session"], each["status"]) for each in state["notes"]] == [
        ("kept", None, "queued"),
        ("deleted", None, "queued"),
    ]
    assert state["sessions"] == state["machines"] == []


def test_a_new_address_is_not_offered_the_note_that_was_on_its_way(world, box):
    box.freeze(only_answers=True)
    adding = world.spawn([*THENQ, "add", "on its way", "--target", box.session], stdout=subprocess.PIPE, text=True)
    wait_for(lambda: box.state()["notes"])
    box.cut()
    unsure = adding.communicate()[0].strip()
    add(box, "later")
    with Box(world) as other:
        other.add("box")
        world.wait_note(unsure, session=None, in_transfer=False)
        assert any("may have got the note 'on its way'" in each for each in world.state()["problems"])
        wait_for(lambda: any("did not take the note 'later'" in each for each in world.state()["problems"]))
        assert other.state()["notes"] == []


def test_a_note_that_something_here_follows_by_its_id_stays_here(app):
    app.remotes.save(Remote("box", "host"))
    note = queue.add(app, "scheduled", None)
    app.todo_links.update("1234", filed=(Filed(1, note.id, note.text),))
    with pytest.raises(ThenqError, match=r"message of a TODO\.md"):
        queue.move(app, note.id, "box:1234")


@pytest.mark.parametrize("session", ["Box:1234", "other:1234", "pool:/nowhere", "plan:1234", "pool:box:/there"])
def test_a_name_with_a_colon_is_no_session_unless_it_is_a_remotes(app, session):
    app.remotes.save(Remote("box", "host"))
    note = queue.add(app, "an idea", None)
    with pytest.raises(NotFoundError):
        queue.move(app, note.id, session)
    with pytest.raises(NotFoundError):
        queue.add(app, "another", session)
    assert app.notes.open() == [note]
