"""Claude Code's command line, and the conversations that it can resume."""

import contextlib
import re
from pathlib import Path

from thenq.agents.base import PastConversation
from thenq.agents.claude import conversations, transcript
from thenq.core.sessions.events import Prompted, Titled
from thenq.core.text import one_line
from thenq.system import files

SESSION_VARIABLE = re.compile(
    r"CLAUDECODE|CLAUDE_(PID|PROJECT_DIR|ENV_FILE)|CLAUDE_CODE_(ENTRYPOINT|SESSION_ID|CHILD_SESSION|MESSAGING_\w+)"
)
MAX_CONVERSATIONS = 100
_READ_BYTES = 1 << 18
_CONVERSATION_ID = re.compile(r"[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}")
# The flags that choose a conversation, and whether each takes a value.
_CHOOSERS = {
    "-c": False,
    "--continue": False,
    "--fork-session": False,
    "-r": True,
    "--resume": True,
    "--session-id": True,
}


def arguments(given: list[str], conversation: str | None) -> list[str]:
    end = given.index("--") if "--" in given else len(given)
    options = given[:end]
    # In tmux, teammates would open panes of their own. Its settings file does not prevent that.
    if not any(option.partition("=")[0] == "--teammate-mode" for option in options):
        options += ["--teammate-mode", "in-process"]
    # What follows `--` is a prompt, which a resumed conversation has had.
    return [*options, *given[end:]] if conversation is None else [*_without_choice(options), "--resume", conversation]


def past_conversations(home: Path, directory: str) -> list[PastConversation]:
    dated, found = [], []
    for path in conversations.of(home, directory).glob("*.jsonl"):
        with contextlib.suppress(OSError):
            if _CONVERSATION_ID.fullmatch(path.stem):
                dated.append((path.stat().st_mtime, path))
    for modified_at, path in sorted(dated, reverse=True)[:MAX_CONVERSATIONS]:
        with contextlib.suppress(OSError):
            if (title := _title(path)) is not None:
                found.append(PastConversation(path.stem, title, str(path), modified_at))
    return found


def has_conversation(home: Path, directory: str, conversation: str) -> bool:
    path = conversations.of(home, directory) / f"{conversation}.jsonl"
    with contextlib.suppress(OSError):
        return _CONVERSATION_ID.fullmatch(conversation) is not None and _title(path) is not None
    return False


def _without_choice(options: list[str]) -> list[str]:
    kept, awaits_value = [], False
    for option in options:
        if option.partition("=")[0] not in _CHOOSERS and (option.startswith("-") or not awaits_value):
            kept.append(option)
        awaits_value = _CHOOSERS.get(option, False)
    return kept


def _title(path: Path) -> str | None:
    """Its best name, or else its first prompt. None: nothing was said in it."""
    with files.opened(path) as file:
        head = file.read(_READ_BYTES)
        file.seek(max(path.stat().st_size - _READ_BYTES, len(head)))
        events = transcript.events([*head.split(b"\n"), *file.read(_READ_BYTES).split(b"\n")])
    titles = {event.rank: event.title for event in events if isinstance(event, Titled) and event.title}
    prompts = (one_line(event.text) for event in events if isinstance(event, Prompted))
    return titles[min(titles)] if titles else next(prompts, None)
