"""`thenq demo`: the real app, hooks and tmux in a throwaway home, with scripted agents."""

import contextlib
import os
import shlex
import shutil
import signal
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

from thenq.agents import registry
from thenq.agents.stand_in import cast
from thenq.core.errors import ThenqError
from thenq.services.app import App
from thenq.services.notes import queue
from thenq.services.setup.hooks import hook_setup
from thenq.system import git, threads, tmux
from thenq.system.desktop import display
from thenq.system.process import launch, private_socket
from thenq.system.tmux import sessions as tmux_sessions
from thenq.system.tmux import shells

# These would lead to the user's own data, agents or tmux.
_LEFT_OUT = ("XDG_DATA_HOME", "XDG_CONFIG_HOME", "XDG_STATE_HOME", "XDG_CACHE_HOME", "TMUX", "TMUX_PANE")
_START_SECONDS = 60
T = TypeVar("T")


def run(say: Callable[[str], None], *, window: bool) -> None:
    """Until the demo's app quits, or Ctrl+C. This process's environment is changed for good."""
    if shutil.which("tmux") is None:
        raise ThenqError("The demo needs tmux, which is not installed.")
    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        signal.signal(number, lambda *_: sys.exit())
    with contextlib.ExitStack() as cleanup:
        folder = tempfile.TemporaryDirectory(prefix="thenq-demo-", ignore_cleanup_errors=True)
        home = Path(cleanup.enter_context(folder)).resolve()
        _move_into(home)
        list(hook_setup.install(registry.DEFAULT))
        # Where the agents that the app starts go too. It ends after the app, which would start a plan's agents again.
        socket = tmux_sessions.socket_for(os.environ)
        cleanup.callback(_end_server, socket)
        cleanup.callback(_end_server, shells.socket())
        arguments = [] if window and display.can_show_page() else ["serve"]
        backend = subprocess.Popen([*launch.own_command(), *arguments])
        cleanup.callback(backend.wait)
        cleanup.callback(backend.terminate)
        _wait(private_socket.path().exists)
        _populate(App(), socket, home)
        has_git = shutil.which("git") is not None
        if has_git:
            _start_plan(home / "site")
        url = subprocess.check_output([*launch.own_command(), "url"], text=True).strip()
        say("This is thenq on throwaway data. The agents are scripted stand-ins: there is no model behind them.")
        say("Two of them work through a plan." if has_git else "With git installed, they would also run a plan.")
        say(f"In a browser:    {url}")
        say(f"Their terminals: {shlex.join(['tmux', '-S', socket, 'attach'])}  (Ctrl+B S switches between them)")
        say("Ctrl+C ends the demo and deletes its data.")
        backend.wait()


def _move_into(home: Path) -> None:
    display.keep_access()
    for name in (*_LEFT_OUT, *(agent.home_variable for agent in registry.BUILT_IN)):
        os.environ.pop(name, None)
    os.environ.update(HOME=str(home), TMUX_TMPDIR=str(home), PATH=f"{home}/bin:{os.environ.get('PATH', os.defpath)}")
    cast.replace_agent(home / "bin")


def _populate(app: App, socket: str, home: Path) -> None:
    queue.add(app, "Try a dark theme for the docs site", None)
    for role in cast.ROLES:
        (cwd := home / role.folder).mkdir()
        session = ("new-session", "-d", "-s", role.folder, "-c", tmux.literal(str(cwd)))
        tmux.run(socket, "-f", os.devnull, *session, *cast.command(role))
    for role in cast.ROLES:
        _give_notes(app, role, str(home / role.folder))


def _give_notes(app: App, role: cast.Role, cwd: str) -> None:
    session = _wait(lambda: [each for each in app.sessions.live() if (each.cwd, each.state) == (cwd, "idle")])[0]
    first = queue.add(app, role.first_prompt, session.id)
    subprocess.run([*launch.own_command(), "send", first.id], stdout=subprocess.DEVNULL)
    for text in role.notes:
        queue.add(app, text, session.id)
    subprocess.run([*launch.own_command(), "auto", session.id, "on" if role.auto else "off"], stdout=subprocess.DEVNULL)


def _start_plan(root: Path) -> None:
    root.mkdir()
    for name, text in cast.SITE.items():
        (root / name).write_text(text, "utf-8")
    git.run(root, "init", "--initial-branch=main")
    for setting in ("user.name=Demo", "user.email=demo@example.com", "commit.gpgsign=false"):
        git.run(root, "config", *setting.split("="))
    git.run(root, "add", ".")
    git.run(root, "commit", "--message=Plan a small site")
    command = [*launch.own_command(), "plan", "run", *cast.SITE_PLAN]
    if (started := subprocess.run(command, cwd=root, capture_output=True, text=True)).returncode:
        raise ThenqError(f"The demo's plan did not start. {started.stderr.strip()}")


def _wait(probe: Callable[[], T | None]) -> T:
    if not (value := threads.until(probe, _START_SECONDS)):
        raise ThenqError("The demo did not start.")
    return value


def _end_server(socket: str) -> None:
    with contextlib.suppress(ThenqError):
        tmux.run(socket, "kill-server")
