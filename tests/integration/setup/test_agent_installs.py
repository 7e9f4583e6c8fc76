"""Every agent's hooks go in and come out with the same care."""

import json
import os
import shutil
import subprocess
import sys
import tomllib

import pytest

from thenq.agents import registry
from thenq.agents.shared.setup import MARK, is_ours
from thenq.core.errors import ThenqError
from thenq.services.app import App
from thenq.services.setup.diagnostics import doctor
from thenq.services.setup.hooks import hook_removal, hook_setup

KIMI = registry.Registry().named("kimi")
THEIR_HOOK = '[[hooks]] # mine\nevent = "Stop"\ncommand = "say done"\n'
THEIR_TOML = f'# Mine\nmodel = "k3"  # fast\n\n{THEIR_HOOK}\n[provider]\nkey = "made-up-key"\n\n{THEIR_HOOK}# End'
THEIR_GROUPS = {"theme": "dark", "hooks": {"Stop": [{"hooks": [{"type": "command", "command": "say done"}]}]}}
THEIRS = {"kimi": THEIR_TOML, "cursor": json.dumps({"version": 1, "hooks": {"stop": [{"command": "say done"}]}})}
every_agent = pytest.mark.parametrize("agent", registry.WITH_HOOKS, ids=lambda agent: agent.id)


@pytest.fixture
def home(world, monkeypatch):
    """This process in the world's home, with no agent on its path."""
    for name, value in (world.env | {"PATH": "/usr/bin:/bin"}).items():
        monkeypatch.setenv(name, value)
    return world.home


def put(path, data):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(data)
    return path


def tree(home):
    """Without thenq's own empty folders."""
    found = {path: path.is_file() and path.read_bytes() for path in home.rglob("*")}
    return {path: data for path, data in found.items() if data or path.relative_to(home).parts[0] != ".local"}


def setup_of(agent):
    return agent.setup(agent.home(os.environ))


def strings(value):
    if isinstance(value, dict | list):
        return [text for each in (value.values() if isinstance(value, dict) else value) for text in strings(each)]
    return [value] if isinstance(value, str) else []


def hook_commands(agent):
    setup = setup_of(agent)
    paths = [*(shared.path for shared in setup.shared), *setup.own()]
    parsers = {".json": json.loads, ".toml": tomllib.loads}
    texts = strings([parsers[path.suffix](path.read_text()) for path in paths if path.suffix in parsers])
    scripts = [str(path) for path in paths if os.access(path, os.X_OK)]
    return [text for text in texts if "/hooks/" in text and "queue.sh" not in text] + scripts


def run(command, home):
    done = subprocess.run(["sh", "-c", command], input=b"{}", capture_output=True, cwd=home, timeout=30)
    return done.returncode, done.stdout, done.stderr


@every_agent
@pytest.mark.parametrize("used", [False, True], ids=["new-home", "used-home"])
def test_install_again_and_uninstall_leave_no_trace(home, agent, used):
    setup = setup_of(agent)
    for shared in setup.shared if used else ():
        put(shared.path, THEIRS.get(agent.id, json.dumps(THEIR_GROUPS)).encode())
    for path in setup.own() if used else ():
        put(path.with_name("mine"), b"my own")
    before = tree(home)
    assert list(hook_setup.install(agent, dry_run=True)) and tree(home) == before

    assert "hooks installed" in "".join(hook_setup.install(agent))
    installed = tree(home)
    assert hook_setup.is_installed(agent) and hook_setup.is_current(agent)
    assert all((b"say done" in installed[shared.path]) == used for shared in setup.shared)
    assert "up to date" in "".join(hook_setup.install(agent)) and tree(home) == installed

    assert "hooks removed" in "".join(hook_removal.uninstall(agent))
    assert tree(home) == before and not hook_setup.is_installed(agent) and not list(hook_removal.uninstall(agent))


@every_agent
def test_hooks_are_silent_with_thenq_stopped_or_deleted(world, home, agent):
    list(hook_setup.install(agent))
    commands = hook_commands(agent)
    # A plugin runs inside its agent, whose own tests cover it.
    assert commands or [path.suffix for path in setup_of(agent).own()] == [".js"]
    (world.data / "run").mkdir(exist_ok=True)
    assert {run(command, home) for command in commands} <= {(0, b"", b"")}
    shutil.rmtree(world.data)
    assert {run(command, home) for command in commands} <= {(0, b"", b"")}


@pytest.mark.parametrize("agent_id", ["cursor", "claude"])
def test_the_payload_that_cursor_appends_to_a_line_stays_data(world, home, agent_id):
    agent, payload = registry.Registry().named(agent_id), '{"prompt":"what does $(touch ran) do?"}'
    list(hook_setup.install(agent))
    (world.data / "hooks/forward.sh").write_text("cat")
    for command in hook_commands(agent):
        assert run(f"{command} <<'END'\n{payload}\nEND", home) == (0, f"{payload}\n".encode(), b"")
    assert not (home / "ran").exists()


@pytest.mark.parametrize(
    "text",
    [
        THEIR_TOML,
        "\ufeff" + THEIR_TOML.replace("\n", "\r\n"),
        "hooks = [] # none yet\n\n[ui]\nwide = true\n",
        'hooks = [{ event = "Stop", command = "say done" }]\n',
        "",
    ],
    ids=["tables", "bom-crlf", "empty-list", "inline", "blank"],
)
def test_toml_keeps_its_bytes_and_later_edits(home, text):
    real = put(home / "dotfiles/kimi.toml", text.encode())
    (home / ".kimi-code").mkdir()
    (link := home / ".kimi-code/config.toml").symlink_to(real)
    assert "made-up-key" not in "".join(hook_setup.install(KIMI, dry_run=True))
    list(hook_setup.install(KIMI))
    entries = tomllib.loads(real.read_text("utf-8-sig"))["hooks"]
    assert sum(map(is_ours, entries)) == 6 and len(entries) == 6 + text.count("say done")
    assert text.startswith("hooks") or real.read_bytes().startswith(text.encode())
    list(hook_removal.uninstall(KIMI))
    assert real.read_bytes() == text.encode() and link.is_symlink()

    list(hook_setup.install(KIMI))
    later = b"# Written later\r\n" if "\r" in text else b"# Written later\n"
    real.write_bytes(real.read_bytes() + later)
    list(hook_removal.uninstall(KIMI))
    assert real.read_bytes().endswith(later) and real.read_bytes().split() == (text.encode() + b" " + later).split()


def test_toml_entries_from_another_data_folder_are_replaced(home):
    old = f'[[hooks]]\nevent = "Stop"\ncommand = ": {MARK}; /old/forward.sh"\n'
    path = put(home / ".kimi-code/config.toml", f"{old}\n# Kept\n{THEIR_HOOK}".encode())
    list(hook_setup.install(KIMI))
    assert "/old/" not in path.read_text() and hook_setup.is_current(KIMI)
    list(hook_removal.uninstall(KIMI))
    assert path.read_text().strip() == f"# Kept\n{THEIR_HOOK}".strip()


@pytest.mark.parametrize(
    ("data", "cause"),
    [(b"a = 1\nb = \n", "line 2"), (b'a = 1\nb = "', "line 2"), (b"[hooks]\na = 1\n", "list"), (b"\xff", "UTF-8")],
)
def test_bad_toml_is_refused(home, data, cause):
    put(home / ".kimi-code/config.toml", data)
    before = tree(home)
    with pytest.raises(ThenqError, match=cause):
        list(hook_setup.install(KIMI))
    assert tree(home) == before


def test_hooks_that_the_user_left_off_stay_off(home):
    path = put(home / ".minimax/hooks.json", json.dumps(THEIR_GROUPS).encode())
    list(hook_setup.install(registry.Registry().named("minimax")))
    assert "enabled" not in json.loads(path.read_text())


def test_one_refusal_does_not_stop_the_other_agents(world, home):
    cursor, kimi = put(home / ".cursor/hooks.json", b"{,"), put(home / ".kimi-code/config.toml", b"")
    done = world.thenq("install-hooks", check=False, env={"PATH": os.environ["PATH"]})
    assert done.returncode == 1 and f"{cursor}, line 1" in done.stderr and MARK in kimi.read_text()
    cursor.write_text(f'{{"{MARK}",')
    done = world.thenq("uninstall-hooks", check=False)
    assert done.returncode == 1 and f"{cursor}, line 1" in done.stderr and kimi.read_text() == ""


def test_doctor_names_a_file_of_the_users_that_costs_a_hook(home):
    def check(agent):
        return next(each for each in doctor.checks(App()) if each.name == agent.id)

    for agent in (each for each in registry.WITH_HOOKS if not setup_of(each).shared):
        theirs = put(next(iter(setup_of(agent).own())), b"my own")
        assert "hooks are missing" in "".join(hook_setup.install(agent)) and theirs.read_bytes() == b"my own"
        assert str(theirs) in check(agent).detail and (check(agent).status, check(agent).fixable) == ("warning", False)
        theirs.unlink()
        assert check(agent).fixable
        list(hook_setup.install(agent))
        assert "never heard from" in check(agent).detail


def test_cursor_running_claudes_hooks_is_not_taken_for_claude(world, home):
    """A script under Cursor's name stands in for it."""
    agents = [registry.Registry().named("claude"), registry.Registry().named("cursor")]
    for agent in agents:
        list(hook_setup.install(agent))
    lines = [line for agent in agents for line in hook_commands(agent) if "sessionstart" in line.lower()]
    calls = [f"{line} <<'END'\n{json.dumps({'session_id': 'c1', 'conversation_id': 'c1'})}\nEND" for line in lines]
    script = put(home / "cursor-agent", f"import os\nfor call in {calls!r}: os.system(call)\ninput('called')".encode())
    world.serve()
    world.open_pane(f"exec {sys.executable} {script}").wait_screen("called")
    assert len(calls) == 2
    assert [(each["agent"], each["conversation"]) for each in world.state()["sessions"]] == [("cursor", "c1")]
