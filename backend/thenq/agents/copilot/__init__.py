"""Copilot CLI behind the common interface."""

import contextlib
import os
import re
import time
from collections.abc import Iterator
from pathlib import Path

import msgspec
from msgspec import Struct, field

from thenq.agents.base import Agent, HookCall, Report
from thenq.agents.copilot import screen
from thenq.agents.shared import json_lines
from thenq.agents.shared.failures import pause_for
from thenq.agents.shared.setup import Json, Setup, hook_line
from thenq.core.notes.note import MAX_CHARS
from thenq.core.sessions.events import CutShort, DialogOpened, Event, Opened, Prompted, Stopped
from thenq.core.sessions.request import Request
from thenq.core.sessions.screen import Screen
from thenq.core.sessions.session import Session
from thenq.system.files import json_file
from thenq.system.process import processes
from thenq.system.tmux import Capture

# It waits for its tool hooks, and `errorOccurred` also fires for an attempt that it retries.
_HOOKS = ("sessionStart", "userPromptSubmitted", "agentStop", "notification")
# Its transcript is written a moment late. The hook gives up after a second.
_TRANSCRIPT_SECONDS = 0.7
# It puts a larger paste into a file, and gives the model only that file's name.
_MAX_PASTE_BYTES = 20_000


class _Payload(Struct):
    conversation: str = field(name="sessionId")
    transcript: str = field(name="transcriptPath", default="")
    timestamp: float = 0
    source: str = ""
    prompt: str = ""
    stop_hook_active: bool = False
    notification_type: str = ""
    message: str = ""


class _Record(json_lines.Dated):
    type: str
    data: Json


class Copilot(Agent):
    id = "copilot"
    name = "Copilot CLI"
    program = "copilot"
    ccmanager_name = "github-copilot"
    verified_version = "1.0.102"
    process_pattern = re.compile(r"(^|/)(copilot|@github/copilot/(npm-loader|index)\.js)$")
    one_off_flags = Agent.one_off_flags | {"-p", "--prompt", "--acp", "--server", "--headless", "--stdio"}
    subcommands = frozenset(
        {"completion", "help", "init", "login", "logout", "mcp", "plugin", "skill", "update", "version"}
        # AWS has a program of the same name.
        | {"app", "deploy", "env", "job", "pipeline", "run", "secret", "storage", "svc", "task"}
    )
    has_launcher = True
    home_folder = ".copilot"
    home_variable = "COPILOT_HOME"
    hook_advice = "advice.copilot"
    # Esc before any output leaves nothing in its transcript.
    reports_cuts = False
    attaches_images = True
    longest_paste = MAX_CHARS
    collapsed_paste = re.compile(r"\[Paste #\d+ - \d+ lines\]")
    max_continuations = 7
    clear_command = "/clear"

    def resume_arguments(self, conversation: str) -> list[str]:
        return [f"--resume={conversation}"]

    def defuse(self, text: str) -> str:
        # A leading `&` hands the prompt to its cloud agent.
        return f"Note: {text}" if text.lstrip().startswith("&") else super().defuse(text)

    def rewrites(self, text: str) -> bool:
        return "\t" in text or len(text.encode()) > _MAX_PASTE_BYTES

    def own_folder(self, session: Session) -> Path | None:
        folder = _conversation_folder(session)
        return folder and folder / "files"

    def box_holds(self, draft: str, text: str) -> bool:
        # After a command it shows a hint of the arguments, in the colour of typed text.
        hinted = text.startswith("/") and draft.startswith((f"{text} [", f"{text} <"))
        return hinted or super().box_holds(draft, text)

    def read_screen(self, capture: Capture) -> Screen:
        return screen.read(capture)

    def setup(self, home: Path) -> Setup:
        hooks = {
            event: [{"type": "command", "bash": hook_line("forward.sh", self.id, event), "timeoutSec": 5}]
            for event in _HOOKS
        }
        return Setup(own=lambda: {home / "hooks/thenq.json": json_file.dump({"version": 1, "hooks": hooks})})

    def parse_hook(self, name: str, payload: bytes, now: float) -> HookCall:
        call = msgspec.json.decode(payload, type=_Payload)
        return HookCall(event=_event(name, call, now), conversation=call.conversation)

    def report_files(self, session: Session) -> list[str] | None:
        return None

    def report(self, session: Session) -> Report | None:
        folder = _conversation_folder(session)
        if folder is None:
            return None
        # Without hooks it is in tmux, where the screen tells when a turn begins and ends.
        transcript = str(folder / "events.jsonl") if session.place.hooked else None
        rests_since = _rests_since(transcript) if transcript and session.turn.awaits_report else 0
        return Report(conversation=folder.name, transcript=transcript, rests_since=rests_since)

    def read_transcript(self, lines: list[bytes]) -> list[Event]:
        """Esc and a final error fire no hook, and outside tmux there is no screen to show them."""
        return [*_missed_ends(lines), *filter(None, [_cut(lines)])]

    def last_cut(self, session: Session) -> CutShort | None:
        # For a screen reader it draws an error just like an answer.
        folder = None if session.place.hooked else _conversation_folder(session)
        return _cut(json_lines.tail(str(folder / "events.jsonl"))) if folder else None

    def stop_reply(self, text: str) -> object:
        return {"decision": "block", "reason": text}


def _event(name: str, call: _Payload, now: float) -> Event | None:
    match name, call.notification_type:
        case "sessionStart", _:
            return Opened(resumed=call.source == "resume", at=now)
        case "userPromptSubmitted", _:
            return Prompted(call.prompt, at=now)
        case "agentStop", _:
            return Stopped(_closing_message(call), continued=call.stop_hook_active, at=now)
        case "notification", "permission_prompt":
            tool, _, subject = call.message.partition(": ")
            return DialogOpened(Request(tool=tool[:100], subject=subject[:2000], detail=subject), at=now)
        case "notification", "elicitation_dialog":
            return DialogOpened(at=now)
    return None


def _cut(lines: list[bytes]) -> CutShort | None:
    for record in json_lines.records(reversed(lines), _Record):
        at, message = record.timestamp.timestamp(), str(record.data.get("message", ""))
        if record.type == "abort":
            return CutShort("interrupted", at=at)
        if record.type == "session.error":
            return CutShort(pause_for(f"{record.data.get('statusCode')} {message}"), message, at=at)
        match record.data:
            case {"hookType": "userPromptSubmitted", "output": {"decision": "block", **output}}:
                return CutShort("refused", str(output.get("reason", "")) or None, at=at)
        if record.type in ("user.message", "assistant.message", "assistant.turn_start"):
            break
    return None


def _missed_ends(lines: list[bytes]) -> Iterator[Event]:
    """Each end that came in one read with its turn's last words, as after thenq was stopped, and the next prompt."""
    said, ending = None, None
    for record in json_lines.records(lines, _Record):
        at = record.timestamp.timestamp()
        if record.type == "assistant.message":
            said = Stopped(str(record.data.get("content") or "") or None, at=at)
        elif record.type == "hook.end" and record.data.get("hookType") == "agentStop" and said is not None:
            yield (ending := said)
        elif record.type == "user.message":
            if ending is not None:
                # Dated like that ending, so that it is old news wherever a hook has told of the prompt.
                yield Prompted("", reported=False, begins_turn=True, at=ending.at)
            said, ending = None, None


def _closing_message(call: _Payload) -> str | None:
    """Until the transcript records this very hook call, its last message may be an earlier one."""
    deadline = time.monotonic() + _TRANSCRIPT_SECONDS
    while os.path.isfile(call.transcript) and time.monotonic() < deadline:  # noqa: PTH113 (it never raises)
        records = json_lines.records(reversed(json_lines.tail(call.transcript)), _Record)
        if any(_is_start_of(call, record) for record in records):
            last = next((record for record in records if record.type in ("assistant.message", "user.message")), None)
            said = last.data.get("content") if last and last.type == "assistant.message" else None
            return str(said) if said else None
        time.sleep(0.02)
    return None


def _is_start_of(call: _Payload, record: _Record) -> bool:
    match record.data:
        case {"hookType": "agentStop", "input": {"timestamp": call.timestamp}}:
            return True
    return False


def _rests_since(transcript: str) -> float:
    for record in json_lines.records(reversed(json_lines.tail(transcript)), _Record):
        if record.type == "hook.end" and record.data.get("hookType") == "agentStop":
            return record.timestamp.timestamp()
        if record.type in ("user.message", "assistant.turn_start"):
            break
    return 0


def _conversation_folder(session: Session) -> Path | None:
    """The one that holds a lock file with the pid of its native process."""
    if session.place.process is None or session.place.agent_home is None:
        return None
    folders = Path(session.place.agent_home) / "session-state"
    locks = [f"inuse.{pid}.lock" for pid in (*processes.children(session.place.process.pid), session.place.process.pid)]
    if session.conversation.id and any((folders / session.conversation.id / lock).exists() for lock in locks):
        return folders / session.conversation.id
    with contextlib.suppress(OSError, ValueError):
        held = (path for lock in locks for path in folders.glob(f"*/{lock}"))
        return max(held, key=lambda path: path.stat().st_mtime).parent
    return None
