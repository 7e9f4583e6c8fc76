"""What thenq and a TODO.md last agreed on. An agent can edit the file, so the file alone proves nothing."""

from pathlib import Path
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from thenq.core.ids import NoteId, SessionId
from thenq.store import documents
from thenq.store.choices import Choices

_LINK = "todo:"


class Schedule(Struct, frozen=True, kw_only=True):
    """A message with a time, as the user has sent or confirmed it, and its note."""

    number: int
    note: NoteId
    marker: str
    at: float
    body: str
    # The file says something else, so the note is parked.
    suspended: bool = False


class Filing(Struct, frozen=True, kw_only=True):
    """A send that has begun. Its note is made once the file is known to have the message."""

    number: int
    note: NoteId
    body: str
    marker: str | None = None
    at: float | None = None


class Filed(Struct, frozen=True):
    """A message in the log whose note the agent has not got yet."""

    number: int
    note: NoteId
    body: str


class Link(Struct, frozen=True, omit_defaults=True):
    """Between a session and its section."""

    uuid: str | None = None
    disabled: bool = False
    schedules: tuple[Schedule, ...] = ()
    filing: Filing | None = None
    filed: tuple[Filed, ...] = ()


class TodoLinks:
    def __init__(self, choices: Choices) -> None:
        self._choices = choices

    def of(self, session_id: SessionId) -> Link:
        stored = self._choices.recall(_LINK + session_id)
        return documents.decode_one(stored, Link) if stored else Link()

    def all(self) -> dict[SessionId, Link]:
        stored = self._choices.by_session(_LINK)
        return {key: documents.decode_one(value, Link) for key, value in stored.items()}

    def names(self, note_id: NoteId) -> bool:
        """Whether a TODO.md still follows that note."""
        return any(
            note_id in (each.note for each in link.schedules) or note_id in (each.note for each in link.filed)
            for link in self.all().values()
        )

    def save(self, session_id: SessionId, link: Link) -> None:
        if link != self.of(session_id):
            self._choices.remember(_LINK + session_id, documents.encode(link))

    def update(self, session_id: SessionId, **changes: Any) -> None:
        self.save(session_id, replace(self.of(session_id), **changes))

    def allows_danger(self, root: Path, section: str) -> bool:
        return self._choices.recall(_danger(root, section)) is not None

    def allow_danger(self, root: Path, section: str, on: bool) -> None:
        if on != self.allows_danger(root, section):
            self._choices.remember(_danger(root, section), "confirmed" if on else None)

    def draft_ends(self, root: Path) -> set[str]:
        """The headings of this project's file that are no part of the draft above them."""
        return set(documents.decode_one(self._choices.recall(_ends(root)) or "[]", list[str]))

    def save_draft_ends(self, root: Path, headings: set[str]) -> None:
        if headings != self.draft_ends(root):
            # `json` escapes bytes that are not UTF-8.
            self._choices.remember(_ends(root), documents.encode(sorted(headings)) if headings else None)


def _ends(root: Path) -> str:
    return f"todo_ends:{str(root)!a}"


def _danger(root: Path, section: str) -> str:
    return f"todo_dangerous:{(str(root), section)!a}"
