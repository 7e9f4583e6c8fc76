"""thenq finds agents and types into them, so its tests never run where there could be a real one."""

import os
import pwd
import socket
from pathlib import Path


def require():
    home = os.environ.get("HOME")
    throwaway = home == os.environ.get("THENQ_TEST_HOME") and home != pwd.getpwuid(os.getuid()).pw_dir
    loopback_only = [name for _, name in socket.if_nameindex()] == ["lo"]
    if not (home and throwaway and loopback_only):
        raise SystemExit("Refusing to run on a real home or network. Use tests/run.sh, or tests/isolate.sh COMMAND.")


def tools():
    return Path(os.environ["THENQ_TEST_TOOLS"])


def shared_cache(name):
    """For what an agent would unpack or compile anew in each world's home."""
    return Path(os.environ["THENQ_TEST_HOME"]) / "caches" / name


def agent_folders():
    """With the Node that they need, where the system's is too old."""
    agents = "latest-agents" if os.environ.get("THENQ_TEST_LATEST") else "agents"
    return [tools() / agents / "node_modules/.bin", tools() / "node/bin"]


def tmux_folder(build):
    """`oldest`, `between` or `newest`."""
    folder = tools() / "tmux" / build / "bin"
    assert (folder / "tmux").exists(), f"The {build} tmux is missing. `sh tests/run.sh` installs it."
    return folder
