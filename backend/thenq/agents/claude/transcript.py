"""Claude Code's transcript as events: the second source for all that hooks report, and the only one for names."""

import re

import msgspec
from msgspec import Struct, field
from msgspec.structs import replace

from thenq.agents.shared import json_lines
from thenq.core.malformed import MALFORMED
from thenq.core.sessions.events import Colored, CutShort, Event, Prompted, Stopped, Titled
from thenq.core.sessions.session import Pause, Session
from thenq.core.text import one_line
from thenq.system import files

NOTE_HEADING = "The user's next task:\n"
# The client reports what other programs tell the model as prompts too.
_MACHINE_PROMPT = re.compile(
    r"\s*<(task-notification|system-reminder|cross-session-message|teammate-message|channel)\b"
)
_LIMIT = re.compile(r"limit|quota|billing|credit")
_TITLE_SOURCES = ("custom-title", "agent-name", "ai-title")
# Output of the client's own commands, which is filed under the user's name.
_LOCAL = re.compile(r"<(command-name|local-command|bash-std)")
_CUSTOM_COMMAND = re.compile(
    r"<command-message>(?>.*?<command-name>)(.*?)</command-name>(?:\s*<command-args>(.*)</command-args>)?", re.S
)

_REFUSAL = re.compile(
    r"(?:UserPrompt\w+ operation blocked|Operation stopped) by hook:?(?P<words>.*?)"
    r"(?:\n\nOriginal prompt: (?P<prompt>.*))?",
    re.S,
)
_MAX_REASON_CHARS = 2000


class _Block(Struct):
    type: str = ""
    text: str = ""


class _Message(Struct):
    content: str | list[_Block] = ""
    stop_reason: str | None = None


class _Origin(Struct):
    kind: str = "human"


class _Attachment(Struct, rename="camel"):
    type: str = ""
    hook_event: str = ""
    content: str | list[str] = ""
    prompt: str | list[_Block] = ""


class _Ending(Struct):
    reason: str = ""


class _PromptEnding(Struct):
    ending: _Ending = field(default_factory=_Ending)


class _Record(json_lines.MaybeDated, kw_only=True, rename="camel"):
    type: str
    uuid: str = ""
    parent_uuid: str | None = None
    prompt_id: str | None = None
    message: _Message = field(default_factory=_Message)
    origin: _Origin = field(default_factory=_Origin)
    attachment: _Attachment = field(default_factory=_Attachment)
    is_meta: bool = False
    is_sidechain: bool = False
    is_compact_summary: bool = False
    is_api_error_message: bool = False
    error: msgspec.Raw = msgspec.Raw(b"")
    custom_title: str = ""
    agent_name: str = ""
    ai_title: str = ""
    agent_color: str = ""
    # Of a record of the type `system`.
    content: msgspec.Raw = msgspec.Raw(b'""')
    prevent_continuation: bool = False
    prompt_submit_ending: _PromptEnding = field(default_factory=_PromptEnding)
    pending_background_agent_count: int = 0


def events(lines: list[bytes]) -> list[Event]:
    """An answer names no turn, but the record that it follows. Two processes may write theirs in any order."""
    found: list[Event] = []
    turn_of: dict[str | None, str | None] = {}
    for record in json_lines.records(lines, _Record):
        turn = None if record.is_compact_summary else record.prompt_id or turn_of.get(record.parent_uuid)
        turn_of[record.uuid] = turn
        if record.pending_background_agent_count > 0 and found and isinstance(found[-1], Stopped):
            found[-1] = replace(found[-1], subagents=record.pending_background_agent_count)
        elif record.type == "system" and record.prevent_continuation and not record.is_sidechain:
            found += _refusal(record)
        elif (event := _event(record)) is not None:
            found.append(replace(event, turn=turn) if record.type == "assistant" else event)
    return found


def prompted(text: str, at: float, turn: str | None, *, typed: bool = True) -> Prompted:
    return Prompted(text, "user" if typed and not _MACHINE_PROMPT.match(text) else "machine", at=at, turn=turn)


def pause_for_code(error: str) -> Pause:
    return "limited" if _LIMIT.search(error) else "error"


def began_at(path: str) -> float | None:
    records = json_lines.records(json_lines.head(path, 0, 1 << 18), _Record)
    return next((record.timestamp.timestamp() for record in records if record.timestamp), None)


def has_attached(session: Session, path: str) -> bool:
    """A client that keeps no transcript gives no reason for doubt."""
    transcript = session.conversation.transcript
    try:
        return transcript is None or files.contains(transcript, b'"filename":' + msgspec.json.encode(path))
    except (OSError, ValueError):
        return True


def _event(record: _Record) -> Event | None:
    at = record.timestamp.timestamp() if record.timestamp else 0
    attachment = record.attachment
    match record.type:
        case _ if record.is_sidechain:
            return None
        case source if source in _TITLE_SOURCES:
            title = one_line(record.custom_title or record.agent_name or record.ai_title)
            return Titled(_TITLE_SOURCES.index(source), title, at=at)
        case "agent-color":
            return Colored(record.agent_color[:40] or None, at=at)
        case "user":
            return _from_user(record, at)
        case "assistant" if record.is_api_error_message:
            return CutShort(pause_for_code(bytes(record.error).decode()), _text(record.message.content), at=at)
        case "assistant" if record.message.stop_reason == "end_turn" and (text := _text(record.message.content)):
            return Stopped(text, at=at)
        case "attachment" if attachment.type == "queued_command":
            return Prompted(_text(attachment.prompt), "machine", at=at)
        case "attachment" if attachment.type == "hook_additional_context" and attachment.hook_event == "Stop":
            texts = [attachment.content] if isinstance(attachment.content, str) else attachment.content
            notes = [text.removeprefix(NOTE_HEADING) for text in texts if text.startswith(NOTE_HEADING)]
            return Prompted("".join(notes or texts), "machine", at=at)
    return None


def _refusal(record: _Record) -> list[Event]:
    """A prompt that a hook has blocked has no record but this one, which is thereby its receipt too."""
    try:
        notice = _REFUSAL.fullmatch(msgspec.json.decode(record.content, type=str))
    except MALFORMED:
        return []
    # That is how thenq's own hook takes a note.
    if notice is None or record.timestamp is None or (notice["prompt"] or "").split()[:1] == ["/queue"]:
        return []
    at, words = record.timestamp.timestamp(), record.prompt_submit_ending.ending.reason or notice["words"]
    prompt = [Prompted(notice["prompt"], "machine", at=at)] if notice["prompt"] else []
    return [*prompt, CutShort("refused", words.strip()[:_MAX_REASON_CHARS] or None, at=at)]


def _from_user(record: _Record, at: float) -> Event | None:
    text, typed = _text(record.message.content), record.origin.kind == "human"
    if not text or record.is_compact_summary or (record.is_meta and typed) or _LOCAL.match(text):
        return None
    if text.startswith("[Request interrupted by user"):
        return CutShort("interrupted", at=at, turn=record.prompt_id)
    if command := _CUSTOM_COMMAND.match(text):
        text = f"{command[1]} {command[2] or ''}"
    # A shell command answers no question.
    return None if text.startswith("<bash-input>") else prompted(text, at, record.prompt_id, typed=typed)


def _text(content: str | list[_Block]) -> str:
    return content if isinstance(content, str) else "\n".join(block.text for block in content if block.type == "text")
