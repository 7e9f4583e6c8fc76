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


def agent_folders():
    """Only `tests/agents/run.sh` gets the agents that it adds, so that other tests see what they see in CI."""
    names = ["more-agents", "agents"] if os.environ.get("THENQ_TEST_AGENTS") else ["agents"]
    if os.environ.get("THENQ_TEST_LATEST"):
        names = ["latest-agents"]
    return [tools() / name / "node_modules/.bin" for name in names]
