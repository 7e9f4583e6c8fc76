"""What a session wants of its user, and who comes first."""

from typing import Literal

from msgspec import Struct

from thenq.core.session import Session

Kind = Literal["permission", "choice", "dialog", "question", "error", "limit", "finished"]
BLOCKING: tuple[Kind, ...] = ("permission", "choice", "dialog", "question")


class Need(Struct, frozen=True):
    kind: Kind
    since: float
    # The question, the command, the error or the last words. Empty when they are not known.
    words: str

    @property
    def rank(self) -> tuple[int, float]:
        """Lowest first."""
        return 0 if self.kind in BLOCKING else 2 if self.kind == "finished" else 1, self.since


def need_of(session: Session) -> Need | None:
    state, request = session.state, session.request
    if request is not None:
        kind: Kind = "choice" if request.choices else "permission"
        return Need(kind, request.at, request.subject if request.choices else f"{request.tool}: {request.subject}")
    if not session.has_had_a_turn and not (session.starting and state == "waiting"):
        return None
    match state:
        case "waiting":
            return Need("dialog", session.since, session.report or session.dialog or "")
        case "asking":
            return Need("question", session.since, session.question or "")
        case "error" | "limited":
            return Need("error" if state == "error" else "limit", session.since, session.failure or "")
        case "idle" | "unknown" if session.turn_ended_at > session.seen_at:
            return Need("finished", session.turn_ended_at, session.closing or session.report or "")
    return None
