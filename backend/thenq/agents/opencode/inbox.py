"""The socket of thenq's plugin in OpenCode, the way to a session outside tmux."""

import msgspec

from thenq.agents.shared.inbox import NotDeliveredError, connected
from thenq.core.sessions.session import Session


def post(session: Session, text: str, *, steer: bool) -> None:
    note = {"conversation": session.conversation.id, "text": text, "steer": steer}
    with connected(session.place.inbox, "OpenCode") as connection:
        connection.sendall(msgspec.json.encode(note) + b"\n")
        if connection.recv(64) == b"refused\n":
            raise NotDeliveredError("OpenCode is busy, or in another conversation.")
