"""The interface of a route. An instance serves a single delivery."""

import math
import time
from abc import ABC, abstractmethod
from typing import ClassVar, Literal

from msgspec.structs import replace

from thenq.core.delivery.decision import Facts
from thenq.core.holds import Hold
from thenq.core.ids import SessionId
from thenq.core.notes.attempt import RouteName
from thenq.core.notes.note import Note
from thenq.core.sessions.session import Session
from thenq.services.app import App
from thenq.services.delivery import prompt_text

# Only `not_sent` puts the note back, so it needs proof that nothing has reached the agent, or still can.
Result = Literal["handed_over", "not_sent", "unknown"]

# After a route has refused a note, it is left alone for this long.
RETRY_SECONDS = 5


class Route(ABC):
    name: ClassVar[RouteName]

    def obstacle(self, app: App, session: Session, note: Note) -> Hold | None:
        """What is in the way now, beyond what the store knows."""
        return "no_route" if time.monotonic() < app.runtimes.of(session.id).refused_until else None

    def prepare(self, app: App, session: Session, unclaimed: Note, claimed: Note) -> Note:
        """In the claim's transaction: the claimed note, with the text that will go out."""
        wire, attached = prompt_text.for_route(app, session, unclaimed, self.name)
        return replace(claimed, wire=wire, attached=attached)

    @abstractmethod
    def hand_over(self, app: App, session: Session, note: Note) -> Result: ...

    def await_receipt(self, app: App, session: Session, note: Note) -> None:  # noqa: B027 (most have nothing to do)
        """By default a hook call or the transcript brings the receipt, and there is nothing to do."""

    def _rest_after_refusal(self, app: App, session: Session) -> Result:
        app.runtimes.of(session.id).refused_until = time.monotonic() + RETRY_SECONDS
        return "not_sent"


class CallerRoute(Route):
    """The agent has called, and the note is the answer."""

    # How many seconds the caller can wait for a checkpoint.
    patience = math.inf

    @abstractmethod
    def read_facts(self, app: App, session_id: SessionId) -> Facts: ...

    def obstacle(self, app: App, session: Session, note: Note) -> Hold | None:
        return None

    def hand_over(self, app: App, session: Session, note: Note) -> Result:
        return "handed_over"
