"""The far end of a link, as `thenq remote bridge` opens it."""

import json
import socket
import subprocess
import sys

import pytest

from harness.world import THENQ
from thenq.core.remotes import messages
from thenq.core.remotes.messages import Answer, Follow, Open
from thenq.system.link import Link

UNTYPED_ROUTES = """
from thenq.server.app import _link_site
from thenq.server.site import result_type
from thenq.services.app import App
from thenq.services.remotes.adoption import _step_for
from types import SimpleNamespace
site = _link_site(App(), SimpleNamespace(extensions={"editors": None, "free_views": None}))
for rule in site.url_map.iter_rules():
    if (kind := result_type(site, rule.endpoint)) is not object:
        _step_for(kind)
    elif rule.rule.startswith("/api") and not rule.websocket:
        print(rule.rule)
"""


@pytest.fixture
def ask(served):
    wire, its_end = socket.socketpair()
    with wire, its_end:
        served.spawn([*THENQ, "remote", "bridge", "--stdio"], stdin=its_end, stdout=its_end)
        link = Link(wire)
        assert messages.versions_in(link.read_line(30))[0] == messages.API_VERSION
        incoming = link.messages(messages.FromFar)
        clock = next(incoming).clock
        link.send(Follow("en", None))

        def call(method, path, body=None, language="en", begin_in=60):
            link.send(Open(1, method, path, json.dumps(body or {}).encode(), language, clock + begin_in))
            answer = next(each for each in incoming if isinstance(each, Answer))
            return answer.status, json.loads(answer.body)

        yield call
        link.release()


def test_a_request_that_a_stalled_link_brings_late_is_not_done(served, ask):
    status, answer = ask("POST", "/api/pause", {"on": True}, begin_in=0)
    assert (status, served.state()["paused"]) == (503, False) and "took too long" in answer["error"]
    assert ask("POST", "/api/pause", {"on": True})[0] == 200 and served.state()["paused"]

    assert "Es gibt keine Notiz" in ask("POST", "/api/notes/1234/delete", language="de")[1]["error"]
    assert [ask("GET", path)[0] for path in ("/api/remotes", "/api/settings", "/api/memory")] == [404] * 3


def test_an_id_that_has_other_words_there_is_refused_and_not_taken_for_a_repeat(served, ask):
    own = served.json("add", "its own")
    note = {
        "id": own["id"],
        "text": "from afar",
        "digest": "1",
        "session": None,
        "pool": None,
        "created_at": 1.0,
        "conditions": {},
    }
    note |= dict.fromkeys(("command", "starred", "by_agent", "editing", "is_sent"), False)
    note |= {"project": None, "sent_by": None}
    assert ask("POST", "/link/notes", note)[0] == 409
    assert [ask("POST", "/link/notes", note | {"id": "0000000a"})[0] for _ in range(2)] == [200, 200]
    assert ask("POST", "/link/notes", note | {"id": "0000000a", "text": "rewritten", "digest": "2"})[0] == 409
    assert [each["text"] for each in served.state()["notes"]] == ["its own", "from afar"]


def test_each_route_is_forwarded_or_is_about_this_machine_alone(world):
    untyped = subprocess.check_output([sys.executable, "-c", UNTYPED_ROUTES], env=world.env, text=True).split()
    assert sorted(untyped) == [
        "/api/files",
        "/api/files/copy",
        "/api/images",
        "/api/log",
        "/api/screenshot",
        "/api/when",
    ]
