"""What the stand-in leaves for thenq to find: hook calls, a status file and a transcript."""

import json
import os
import subprocess
import tempfile
import time
import uuid
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from thenq.agents.claude import Claude
from thenq.agents.claude.status_file import transcript_path
from thenq.system import files
from thenq.system.files import json_file


class Traces:
    def __init__(self, name: str, resumed: str | None = None, inbox: str | None = None) -> None:
        self._name, self._inbox = name, inbox
        self._home, self._started_at = Claude().home(os.environ), time.time()
        self._status_file = self._home / f"sessions/{os.getpid()}.json"
        self._prompted_at = 0.0
        self.turn: str | None = None
        self.begin_conversation("resume" if resumed else "startup", resumed)

    def begin_conversation(self, source: str, resumed: str | None = None) -> None:
        self.conversation = resumed or str(uuid.uuid4())
        self._transcript = Path(transcript_path(str(self._home), str(Path.cwd()), self.conversation))
        self._transcript.parent.mkdir(parents=True, exist_ok=True)
        self.write("custom-title", customTitle=self._name)
        self.status("idle")
        self.hook("SessionStart", source=source)

    def begin_turn(self, prompt: str) -> None:
        self.turn, self._prompted_at = str(uuid.uuid4()), time.time()
        self.status("busy")
        self.hook("UserPromptSubmit", prompt=prompt)
        self.write("user", promptId=self.turn, message={"content": prompt})

    def end(self) -> None:
        self.hook("SessionEnd", reason="prompt_input_exit")
        self._status_file.unlink(missing_ok=True)

    def status(self, status: str) -> None:
        times = {"startedAt": self._started_at, "statusUpdatedAt": time.time(), "promptedAt": self._prompted_at}
        content = {"pid": os.getpid(), "sessionId": self.conversation, "cwd": str(Path.cwd()), "status": status}
        content |= {"messagingSocketPath": self._inbox} | {key: at * 1000 for key, at in times.items()}
        files.write_whole(self._status_file, json.dumps(content).encode())

    def write(self, kind: str, **fields: Any) -> None:
        with self._transcript.open("a") as file:
            print(json.dumps({"type": kind, "timestamp": datetime.now(UTC).isoformat(), **fields}), file=file)

    def hook(self, event: str, **fields: Any) -> None:
        for call in self.start_hook(event, **fields):
            call.communicate()

    def start_hook(self, event: str, **fields: Any) -> list[subprocess.Popen[bytes]]:
        payload = {"session_id": self.conversation, "transcript_path": str(self._transcript), "prompt_id": self.turn}
        groups = json_file.read(self._home / "settings.json").get("hooks", {}).get(event, [])
        calls = []
        for hook in (hook for group in groups for hook in group["hooks"]):
            with tempfile.TemporaryFile() as stdin:
                stdin.write(json.dumps(payload | fields, separators=(",", ":")).encode())
                stdin.seek(0)
                calls.append(subprocess.Popen(["sh", "-c", hook["command"]], stdin=stdin, stdout=subprocess.PIPE))
        return calls
