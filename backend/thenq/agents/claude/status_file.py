"""`sessions/<pid>.json`, which Claude Code keeps up to date with or without hooks."""

import re
from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path

import msgspec
from msgspec import Struct

from thenq.agents.base import Report
from thenq.core.events import Polled
from thenq.core.session import AgentStatus, Session
from thenq.system import processes

# `shell` is idle with a background shell.
_STATUSES: dict[str, AgentStatus] = {"idle": "idle", "shell": "idle", "busy": "busy", "waiting": "waiting"}
_MAX_FOLDER_NAME = 200


class StatusFile(Struct, rename="camel"):
    pid: int
    session_id: str
    cwd: str
    kind: str = "interactive"
    started_at: float = 0
    proc_start: str = ""
    status: str = ""
    status_updated_at: float = 0
    prompted_at: float = 0
    messaging_socket_path: str | None = None
    job_id: str | None = None
    parked_job_id: str | None = None


def read(home: Path | str, pid: int) -> StatusFile | None:
    try:
        with open(f"{home}/sessions/{pid}.json", "rb", buffering=0) as file:  # noqa: PTH123 (on every poll)
            return msgspec.json.decode(file.read(1 << 16), type=StatusFile)
    except (OSError, msgspec.DecodeError):
        return None


def announced(home: Path) -> Iterator[int]:
    return (status.pid for status in _live(home) if status.kind == "interactive")


def report(session: Session) -> Report | None:
    if session.process is None or session.agent_home is None:
        return None
    own = read(session.agent_home, session.process.pid)
    if own is None or (not session.polled and not _is_current(own)):
        return None
    status = own
    if own.parked_job_id is not None:
        # The agents view has moved the conversation to a background process, and the pane may now show any other.
        job = next((job for job in _live(Path(session.agent_home)) if job.job_id == own.parked_job_id), None)
        status = job or msgspec.structs.replace(own, status="", messaging_socket_path=None)
    polled = Polled(
        _STATUSES.get(status.status, "unknown"), status.prompted_at / 1000, at=status.status_updated_at / 1000
    )
    return Report(
        polled=polled,
        conversation=status.session_id,
        transcript=transcript_path(session.agent_home, status.cwd, status.session_id),
        cwd=status.cwd,
        inbox=status.messaging_socket_path,
        detached=own.parked_job_id is not None,
    )


def transcript_path(home: str, cwd: str, conversation: str) -> str | None:
    folder = _project_folder(cwd)
    if len(folder) <= _MAX_FOLDER_NAME:
        return f"{home}/projects/{folder}/{conversation}.jsonl"
    # A long name is cut, and ends in a hash.
    return next(map(str, Path(home, "projects").glob(f"{folder[:_MAX_FOLDER_NAME]}-*/{conversation}.jsonl")), None)


@lru_cache(maxsize=256)
def _project_folder(cwd: str) -> str:
    # The client replaces UTF-16 units, of which an emoji has two.
    return re.sub(r"[^A-Za-z0-9]", lambda match: "--" if ord(match[0]) > 0xFFFF else "-", cwd)


def _live(home: Path) -> Iterator[StatusFile]:
    pids = (int(path.stem) for path in (home / "sessions").glob("*.json") if path.stem.isdecimal())
    statuses = (read(home, pid) for pid in pids)
    return (status for status in statuses if status is not None and _is_current(status))


def _is_current(status: StatusFile) -> bool:
    """A killed client leaves its file behind, and another process may have its pid by now."""
    found = processes.status(status.pid)
    if found is None:
        return False
    if status.proc_start.isdecimal():
        return found.process.started.endswith(f":{status.proc_start}")
    return status.started_at / 1000 >= (processes.started_at(status.pid) or 0) - 2
