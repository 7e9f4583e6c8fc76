"""`sessions/<pid>.json`, which Claude Code keeps up to date with or without hooks."""

from collections.abc import Container, Iterator
from pathlib import Path
from typing import Annotated

import msgspec
from msgspec import Meta, Struct

from thenq.agents.base import Report
from thenq.agents.claude import conversations
from thenq.core.malformed import MALFORMED
from thenq.core.sessions.events import Polled
from thenq.core.sessions.session import AgentStatus, Session
from thenq.system import files
from thenq.system.process import processes

# `shell` is idle with a background shell.
_STATUSES: dict[str, AgentStatus] = {"idle": "idle", "shell": "idle", "busy": "busy", "waiting": "waiting"}
_Milliseconds = Annotated[float, Meta(ge=0, lt=1e13)]


class StatusFile(Struct, rename="camel"):
    pid: Annotated[int, Meta(gt=0, lt=2**31)]
    # It names a file.
    session_id: Annotated[str, Meta(pattern=r"\A[\w-]{0,200}\Z")]
    cwd: str
    kind: str = "interactive"
    started_at: float = 0
    proc_start: str = ""
    status: str = ""
    status_updated_at: _Milliseconds = 0
    prompted_at: _Milliseconds = 0
    messaging_socket_path: str | None = None
    job_id: str | None = None
    parked_job_id: str | None = None


def read(home: Path | str, pid: int) -> StatusFile | None:
    try:
        return msgspec.json.decode(files.read(f"{home}/sessions/{pid}.json", 1 << 16), type=StatusFile)
    except (OSError, *MALFORMED):
        return None


def listed_pids(home: str, known: Container[int]) -> Iterator[int]:
    return (status.pid for status in _live(home, known) if status.kind == "interactive")


def sources(session: Session) -> list[str] | None:
    """A conversation in the background has a file of its own, and a new one has yet to be told its transcript."""
    place = session.place
    if place.process is None or place.detached or (session.turn.polled and session.conversation.transcript is None):
        return None
    return [f"{place.agent_home}/sessions/{place.process.pid}.json"]


def was_left_behind(session: Session) -> bool:
    """The client deletes the file as it exits, unless it is killed."""
    home, process = session.place.agent_home, session.place.process
    return session.turn.polled and bool(home and process and read(home, process.pid))


def report(session: Session) -> Report | None:
    if session.place.process is None or session.place.agent_home is None:
        return None
    own = read(session.place.agent_home, session.place.process.pid)
    if own is None or (not session.turn.polled and not _is_current(own)):
        return None
    status = own
    if own.parked_job_id is not None:
        # The agents view has moved the conversation to a background process, and the pane may now show any other.
        job = next((job for job in _live(session.place.agent_home) if job.job_id == own.parked_job_id), None)
        status = job or msgspec.structs.replace(own, status="", messaging_socket_path=None)
    polled = Polled(
        _STATUSES.get(status.status, "unknown"), status.prompted_at / 1000, at=status.status_updated_at / 1000
    )
    return Report(
        polled=polled,
        conversation=status.session_id,
        transcript=transcript_path(session.place.agent_home, status.cwd, status.session_id),
        cwd=status.cwd,
        inbox=status.messaging_socket_path,
        detached=own.parked_job_id is not None,
    )


def transcript_path(home: str, cwd: str, conversation: str) -> str:
    return f"{conversations.folder(home, cwd)}/{conversation}.jsonl"


def _live(home: str, but: Container[int] = ()) -> Iterator[StatusFile]:
    stems = (name.removesuffix(".json") for name in files.names_in(f"{home}/sessions") if name.endswith(".json"))
    statuses = (read(home, int(stem)) for stem in stems if stem.isdecimal() and int(stem) not in but)
    return (status for status in statuses if status is not None and _is_current(status))


def _is_current(status: StatusFile) -> bool:
    """A killed client leaves its file behind, and another process may have its pid by now."""
    found = processes.status(status.pid)
    if found is None:
        return False
    if status.proc_start.isdecimal():
        return found.process.started.endswith(f":{status.proc_start}")
    return status.started_at / 1000 >= (processes.started_at(status.pid) or 0) - 2
