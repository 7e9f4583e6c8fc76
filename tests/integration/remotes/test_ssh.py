"""thenq uses the user's own ssh, asks nothing, gives the other machine no way back, and outlasts a broken link."""

import contextlib
import itertools
import json
import subprocess

import psutil
import pytest

from harness.remote import Box, give_ssh, make_key
from harness.waiting import wait_for
from harness.world import World
from thenq.core.remotes.messages import API_VERSION

# As release 0.1.0 answers.
RELEASE = """echo "Usage: thenq [OPTIONS] [COMMAND] [ARGS]...

Error: No such command '$1'." >&2; exit 2"""


@pytest.fixture(scope="module")
def near():
    """On a desktop where ssh could ask its questions in a window."""
    with World() as world:
        give_ssh(world)
        world.put_program("askpass", "touch ~/asked; echo yes")
        world.env |= {"DISPLAY": ":77", "SSH_ASKPASS": "askpass", "SSH_ASKPASS_REQUIRE": "force"}
        world.install_hooks()
        world.serve()
        yield world


@pytest.fixture
def boxes(near):
    with contextlib.ExitStack() as made:
        yield lambda: made.enter_context(Box(near))
        for machine in near.api("/api/remotes"):
            near.api(f"/api/remotes/{machine['name']}", method="DELETE")


def refusal(box, *options):
    done = box.add("box", *options, check=False)
    assert (done.returncode, box.near.api("/api/remotes")) == (1, [])
    return done.stderr


def session_on(box):
    sessions = box.near.state()["sessions"]
    return next((each["id"] for each in sessions if (each["machine"], each["state"]) == (box.name, "idle")), None)


def test_an_unknown_or_changed_host_key_is_refused_and_nothing_asks(near, boxes):
    box, jump = boxes(), boxes()
    known = box.known_hosts.read_text()
    box.known_hosts.write_text("")
    assert f"The host key of box is not known yet. Run `ssh {box.target}` once" in refusal(box)
    assert box.known_hosts.read_text() == ""

    box.known_hosts.write_text(f"{known.split()[0]} {make_key(box, box.home / 'other_key')}")
    assert f"The host key of box has changed, so thenq does not connect. Run `ssh {box.target}`" in refusal(box)

    box.known_hosts.write_text(known)
    box.configure(f"ProxyJump {jump.target}")
    jump.known_hosts.write_text("")
    assert f"is not known yet. Run `ssh {box.target}` once" in refusal(box)
    assert jump.known_hosts.read_text() == ""
    assert "Accepted" not in box.sshd_log() + jump.sshd_log()

    # The user's own ssh would have asked.
    assert not (near.home / "asked").exists()
    assert box.ssh("true").returncode == 0
    (near.home / "asked").unlink()

    (box.home / ".ssh/authorized_keys").write_text("")
    assert "box refused the login, and thenq never asks for a password" in refusal(box)


def test_a_missing_or_unfit_thenq_is_told_with_what_to_run(boxes):
    box = boxes()
    box.env["PATH"] = "/usr/bin:/bin"
    assert "thenq was not found on box. Install it there: run `sh build/install.sh`" in refusal(box)

    box.script(".local/bin/thenq", RELEASE)
    update = f"""ssh {box.target} '$SHELL -lc "thenq update --apply"'"""
    assert f"thenq on box is too old. Update it there: `{update}`" in refusal(box)
    box.script(".local/bin/thenq", f"echo thenq-link {API_VERSION - 1} 0.1.5; exec cat")
    assert f"thenq on box is too old. Update it there: `{update}`" in refusal(box)
    box.script(".local/bin/thenq", f"echo thenq-link {API_VERSION + 1} 9.0.0; exec cat")
    assert "thenq on box is newer than this one. Update this one: `thenq update --apply`" in refusal(box)


def test_the_users_config_gives_a_jump_host_but_no_way_back(near, boxes):
    def listening(processes):
        return [each.laddr for process in processes for each in process.net_connections() if each.status == "LISTEN"]

    def given():
        lines = (box.home / "given").read_text().splitlines()
        found = {line.partition("=")[0] for line in lines} & {"SSH_AUTH_SOCK", "DISPLAY", "SSH_TTY"}
        return found | {path.name for path in (near.home / "forwarded", near.home / "ran") if path.exists()}

    box, jump = boxes(), boxes()
    near.spawn(["ssh-agent", "-D", "-a", agent := near.home / "agent"], stdout=subprocess.DEVNULL)
    wait_for(agent.exists)
    own_port = f"127.0.0.1:{box.wire.port}"
    box.configure(
        f"ProxyJump {jump.target}",
        *(f"IdentityAgent {agent}", "ForwardAgent yes"),
        *("ForwardX11 yes", "ForwardX11Trusted yes", "XAuthLocation /bin/true"),
        *(f"LocalForward {near.home}/forwarded {own_port}", f"RemoteForward 0 {own_port}"),
        *("PermitLocalCommand yes", f"LocalCommand touch {near.home}/ran"),
        *("RemoteCommand env >given", "RequestTTY force"),
    )
    (box.home / ".bashrc").write_text(r"printf 'Welcome\n\377\0 and no line end'; echo 'Permission denied' >&2")
    box.script("my tools/it's thenq", 'env >~/given; exec thenq "$@"')
    box.serve()

    box.add("box", "--command", "~/my tools/it's thenq")
    assert box.machine()["state"] == "online"
    assert jump.wire.open_connections == 1
    assert given() == set()
    assert listening([*psutil.Process(near.backend.pid).children(recursive=True), *box.logged_in()]) == []

    # The user's own ssh gets all of it.
    own = subprocess.run(["ssh", box.target], env=near.env, input="", capture_output=True, text=True, errors="replace")
    assert "Allocated port" in own.stderr
    assert given() == {"SSH_AUTH_SOCK", "DISPLAY", "SSH_TTY", "forwarded", "ran"}


def test_the_queue_there_goes_on_through_a_cut_and_its_events_come_once(near, boxes):
    box = boxes()
    box.install_hooks()
    box.add("alone")
    agent = box.stand_in("api")
    tab = wait_for(lambda: session_on(box))
    notes = [near.api("/api/notes", {"text": text, "session": tab})["id"] for text in ("one", "two")]

    box.cut()
    before = len(box.wire.attempts)
    assert box.wait_machine(state="offline")["stale_since"]
    wait_for(lambda: not box.logged_in(), box.logged_in)
    box.api(f"/api/sessions/{agent.session_id}/auto", {"on": True})
    assert agent.wait_prompts(2) == ["one", "two"]
    box.wait_note(notes[1], status="done")
    assert [each["status"] for each in near.state()["notes"] if each["id"] in notes] == ["queued", "queued"]

    # A busy machine only makes them longer.
    wait_for(lambda: len(box.wire.attempts) >= before + 4)
    pauses = [later - earlier for earlier, later in itertools.pairwise(box.wire.attempts[before:])]
    assert all(pause > least for pause, least in zip(pauses, (0.45, 0.9, 1.8), strict=False)), pauses

    def events(world):
        found = [json.loads(line) for line in world.thenq("events", "--since", "0").stdout.splitlines()]
        return [(note, each["kind"]) for note in notes for each in found if each["note"] == note]

    box.mend()
    near.api("/api/remotes/alone/connect", {})
    box.wait_machine(state="online")
    near.api(f"/api/sessions/{tab}/auto", {"on": False})
    assert [each for each in near.state()["notes"] if each["id"] in notes] == []
    assert (notes[1], "done") in (there := events(box))
    assert events(near) == there


def test_a_frozen_machine_delays_neither_this_one_nor_another(near, boxes):
    frozen, other = boxes(), boxes()
    agents = {}
    for box, name in ((frozen, "frozen"), (other, "other")):
        box.install_hooks()
        box.add(name)
        agents[name] = box.stand_in("api")
    local = near.stand_in("local")
    tabs = [wait_for(lambda box=box: session_on(box)) for box in (frozen, other)] + [local.wait_state("idle")["id"]]

    frozen.freeze()
    address = near.url.replace("/?", "/api/history?machine=frozen&")
    asking = near.spawn(["curl", "--silent", "--fail", address], stdout=subprocess.DEVNULL)
    near.spawn(["thenq", "add", "--target", tabs[0], "--send", "late"], stdout=subprocess.DEVNULL)
    frozen.wait_machine(kept=1)
    for tab in tabs[1:]:
        near.api("/api/notes", {"text": "at once", "session": tab, "send": True})
    assert agents["other"].wait_prompts(1) == local.wait_prompts(1) == ["at once"]
    # All that was done before anything had given up on it.
    assert (asking.poll(), frozen.machine()["state"]) == (None, "online")

    frozen.mend()
    assert asking.wait() == 0
    assert agents["frozen"].wait_prompts(1) == ["late"]
