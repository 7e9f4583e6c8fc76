"""Claude Code's messaging socket, the way to a session outside tmux."""

import msgspec

from thenq.agents.shared.inbox import connected
from thenq.core.sessions.session import Session


def marked(text: str, attempt: str) -> str:
    # Its inbox drops text that it has seen lately.
    return f"{text}\n\n(Note {attempt}, which the user queued in thenq.)"


def post(session: Session, text: str, *, steer: bool) -> None:
    message = {"type": "user", "message": {"role": "user", "content": text}}
    if not steer:
        # Should a turn have begun meanwhile, this keeps the text out of it.
        message["priority"] = "later"
    with connected(session.place.inbox, "Claude Code") as connection:
        connection.sendall(msgspec.json.encode(message) + b"\n")
