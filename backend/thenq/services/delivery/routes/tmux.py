"""An agent in tmux: the note is pasted into its input box."""

from msgspec.structs import replace

from thenq.core.holds import Hold
from thenq.core.notes.note import Note
from thenq.core.sessions.session import Session
from thenq.services.app import App
from thenq.services.delivery import paste, prompt_text, screen_check
from thenq.services.delivery.routes.route import Result, Route
from thenq.system.tmux import Glance, NotTypedError, PaneChangedError


class Tmux(Route):
    name = "tmux"
    # The pane as the screen check found it. tmux types only if it still is like that.
    _glance: Glance | None = None

    def obstacle(self, app: App, session: Session, note: Note) -> Hold | None:
        if (hold := super().obstacle(app, session, note)) is None:
            text = prompt_text.same_size_as(app, session, note)
            hold, self._glance = screen_check.before_typing(app, session, text)
        return hold

    def prepare(self, app: App, session: Session, unclaimed: Note, claimed: Note) -> Note:
        return replace(super().prepare(app, session, unclaimed, claimed), by_hand=not app.settings.auto_enter)

    def hand_over(self, app: App, session: Session, note: Note) -> Result:
        assert self._glance is not None
        try:
            return "handed_over" if paste.type_note(app, session, note, self._glance) else "unknown"
        except PaneChangedError:
            return "not_sent"
        except NotTypedError:
            return self._rest_after_refusal(app, session)

    def take_up(self, app: App, session: Session, note: Note) -> None:
        """Nothing is pasted again: Enter is pressed if the box holds the note, and nothing else."""
        if paste.submit_left_in_box(app, session, note):
            self.await_receipt(app, session, note)

    def await_receipt(self, app: App, session: Session, note: Note) -> None:
        paste.await_receipt(app, session, note)
