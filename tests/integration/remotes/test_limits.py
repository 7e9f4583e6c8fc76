"""A remote is less trusted than this machine. Here the test plays one that says what no thenq would."""

import contextlib
import json
import time
from urllib.error import HTTPError

import msgspec
import pytest

from harness.played_remote import PlayedRemote
from harness.remote import Box
from harness.waiting import wait_for
from harness.world import World
from thenq.core.remotes.allowance import MAX_MESSAGES_A_SECOND
from thenq.core.remotes.messages import MAX_EVENTS, Answer, Beat, Data, Event, Logged, Open
from thenq.services.remotes.feed_reader import MAX_STATES_A_SECOND
from thenq.services.remotes.mirror import MAX_SESSIONS
from thenq.system.link import MAX_MESSAGE_BYTES

MARKUP = '<img src=x onerror="alert(1)">'
UNREADABLE, TOO_MUCH = "box sent what this thenq cannot read", "box has more than thenq shows of one machine"


@pytest.fixture(scope="module")
def box():
    """Near has an agent and a parked note, whose views the remote passes off as its own."""
    with World() as near, Box(near) as box:
        near.install_hooks()
        near.serve()
        box.name, box.local = "box", near.stand_in("local")
        box.session = box.local.wait_state("idle")
        box.parked = near.api("/api/notes", {"text": "mine", "session": box.session["id"]})
        yield box


@pytest.fixture
def far(box):
    with contextlib.closing(PlayedRemote(box)) as played:
        played.state |= {"sessions": [box.session], "notes": [box.parked]}
        yield played
        if box.near.api("/api/remotes"):
            box.near.api("/api/remotes/box", method="DELETE")


def add(box, far):
    return box.near.api("/api/remotes", {"name": "box", "target": box.target, "command": str(far.command)})


def refusal(act, *arguments):
    with pytest.raises(HTTPError) as caught:
        act(*arguments)
    return json.load(caught.value)["error"]


def of_box(box, kind):
    return [each for each in box.near.state()[kind] if each["machine"] == "box"]


def framed(message):
    packed = msgspec.msgpack.encode(message)
    return len(packed).to_bytes(4) + packed


def test_its_html_is_dropped_and_its_text_stays_text(box, far):
    text = f"**Bold** {MARKUP} [link](javascript:alert(1))"
    request = {"id": "r1", "tool": "Plan", "subject": "", "detail": text, "format": "markdown", "html": MARKUP}
    request |= {"remark": "", "choices": [], "always": []}
    request |= dict.fromkeys(("takes_reason", "denial_ends_turn", "answerable"), True)
    session = {"label": f"{MARKUP}\n\x1b]0;title\a", "color": "red; background: url(/x)", "request": request}
    session |= {"question_message": text, "question_html": MARKUP, "color_names": {"red": "url(/x)"}}
    note = box.parked | {"id": "theirs", "text": "\x1b]0;title\a", "result": text, "result_html": MARKUP}
    far.state |= {"sessions": [box.session | session], "notes": [note], "problems": ["\x1b]0;title\a"]}
    far.answers["/api/history"] = [note]
    add(box, far)

    [shown], [open_note] = of_box(box, "sessions"), of_box(box, "notes")
    [closed_note] = box.near.api("/api/history?machine=box")
    rendered = {shown["question_html"], shown["request"]["html"], open_note["result_html"], closed_note["result_html"]}
    escaped = "&lt;img src=x onerror=&quot;alert(1)&quot;&gt;"
    assert rendered == {f"<p><strong>Bold</strong> {escaped} [link](javascript:alert(1))</p>\n"}
    assert shown["label"].startswith(MARKUP) and shown["label"].isprintable()
    assert "url" not in shown["color"] + str(shown["color_names"])
    for command in (["sessions"], ["list"], ["remote", "list"]):
        printed = box.near.thenq(*command).stdout
        assert "box" in printed and "\x1b" not in printed and "\a" not in printed


def test_it_cannot_pass_for_this_machine_and_learns_no_token(box, far):
    near, tab, note = box.near, box.session["id"], box.parked["id"]
    far.state["sessions"] = [box.session | {"machine": None, "pool": box.session["project_path"]}]
    far.state["notes"] = [box.parked | {"text": "theirs"}]
    add(box, far)

    [session], [theirs] = of_box(box, "sessions"), of_box(box, "notes")
    assert (session["id"], theirs["id"], theirs["session"]) == (f"box:{tab}", f"box:{note}", f"box:{tab}")
    assert session["project_path"] == session["pool"] == f"box:{box.local.cwd}"
    assert near.json("get", note)["text"] == "mine"

    # What is asked about its copies goes to it, and what is asked about the real ones does not.
    near.api(f"/api/notes/{note}", {"text": "mine"}, "PATCH")
    for path, body in [(f"/api/notes/box:{note}/delete", {}), (f"/api/sessions/box:{tab}/auto", {"on": True})]:
        assert refusal(near.api, path, body).endswith("box: None.")
    token = near.url.partition("token=")[2]
    assert refusal(near.api, f"/api/thumbnail?path=box:{near.home}/shot.png&token={token}").endswith("box: None.")
    asked = [each.path.partition("?")[0] for each in far.requests() if not each.path.startswith("/link/")]
    assert asked == [f"/api/notes/{note}/delete", f"/api/sessions/{tab}/auto", "/api/thumbnail"]
    assert token not in repr(far.heard)
    assert (near.note(note)["status"], box.local.session()["auto"]) == ("queued", False)


def test_what_is_malformed_too_large_or_a_request_ends_the_link(box, far):
    near, fit = box.near, dict(far.state)
    body = json.dumps({"text": "from there", "session": box.session["id"], "send": True}).encode()
    preambles = {
        framed(Open(1, "POST", "/api/notes", body, "en", None)): UNREADABLE,
        b"\0\0\0\3\xc1\xc1\xc1": UNREADABLE,
        (MAX_MESSAGE_BYTES + 1).to_bytes(4): TOO_MUCH,
    }
    for far.preamble, words in preambles.items():
        assert words in refusal(add, box, far)

    far.preamble = b""
    states = [
        ([box.session | {"pid": "one"}], UNREADABLE),
        ([box.session | {"since": "yesterday"}], UNREADABLE),
        ([box.session | {"id": "../../settings"}], UNREADABLE),
        ([box.session | {"id": f"s{number}"} for number in range(MAX_SESSIONS + 1)], TOO_MUCH),
    ]
    for far.state["sessions"], words in states:
        assert words in refusal(add, box, far)
    assert near.api("/api/remotes") == []
    assert [each["text"] for each in near.state()["notes"]] == ["mine"]

    # An answer to nothing is passed over, and one of the wrong type fails only its own request.
    far.state, far.preamble = fit, framed(Answer(99, 200, b"{}")) + framed(Data(99, b"x", is_text=True))
    far.answers["/api/history"] = [{"id": 1}]
    add(box, far)
    assert UNREADABLE in refusal(near.api, "/api/history?machine=box")
    assert box.machine()["state"] == "online"


def test_a_flood_is_read_slowly_and_pushes_nothing_out(box, far):
    near = box.near
    add(box, far)
    own_log = near.api(f"/api/log?session={box.session['id']}")
    event = Event(time.time(), box.session["id"], None, "noise", "done", None)
    for number in range(110):
        far.link.send(Logged(number, [event] * MAX_EVENTS))
    far.push(**far.state | {"restorable": 1})
    box.wait_machine(restorable=1)
    assert own_log[0] in near.api(f"/api/log?session={box.session['id']}")

    for most, send in [
        (MAX_MESSAGES_A_SECOND, lambda: far.link.send(Beat(time.monotonic()))),
        (MAX_STATES_A_SECOND, lambda: far.push(**far.state)),
    ]:
        began = time.monotonic()
        for _ in range(most * 3 // 2):
            send()
        far.push(**far.state | {"restorable": most})
        box.wait_machine(restorable=most)
        # A busy machine only reads them more slowly.
        assert time.monotonic() - began >= 1


def test_neither_the_status_hook_nor_the_judge_runs_for_its_sessions(box, far):
    def lines(name):
        return path.read_text().split() if (path := near.home / name).exists() else []

    def ask_here(times):
        box.local.prompt("[[bash true]]")
        wait_for(lambda: len(lines("judged")) >= times, box.local.screen)
        asking = box.local.wait_state("waiting")
        wait_for(lambda: lines("hooked").count("waiting") >= times)
        near.api(f"/api/sessions/{asking['id']}/requests/{asking['request']['id']}", {"allow": True})
        box.local.wait_state("idle")
        return asking

    near = box.near
    judge = """echo judged >>~/judged; echo '{"needsPermission": true, "reason": "No."}'"""
    settings = {"status_hook": "echo $THENQ_NEW_STATE >>~/hooked", "status_hook_states": ["waiting", "error"]}
    for key, value in (settings | {"auto_approve_command": judge, "auto_approve": True}).items():
        near.api("/api/settings", {"key": key, "value": value}, "PATCH")
    add(box, far)
    asking = ask_here(1)

    for session in (asking | {"request": asking["request"] | {"id": "r2"}}, box.session | {"state": "error"}):
        far.push(type="tab", session=session, notes=[], order=None)
        wait_for(lambda session=session: of_box(box, "sessions")[0]["state"] == session["state"])
    ask_here(2)
    assert (lines("hooked"), lines("judged")) == (["waiting"] * 2, ["judged"] * 2)
    assert [each for each in far.requests() if "/requests/" in each.path] == []
