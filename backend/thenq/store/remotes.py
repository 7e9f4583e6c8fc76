"""The machines that the user has added, and what is remembered of each."""

from pathlib import Path

from thenq.core import machines
from thenq.core.ids import NoteId, SessionId
from thenq.core.remotes.remote import Remote
from thenq.store import documents
from thenq.store.choices import Choices
from thenq.system import paths

_REMOTE, _LABELS, _EVENT, _PAUSE = "remote:", "remote-labels:", "remote-event:", "remote-pause:"
_KEY, _DEPARTED = "remote-key:", "remote-origin:"
_KEPT_LABELS = 1000


class Remotes:
    def __init__(self, choices: Choices) -> None:
        self._choices = choices

    def listed(self) -> list[Remote]:
        return [documents.decode_one(each, Remote) for _, each in sorted(self._choices.recall_all(_REMOTE).items())]

    def has(self, name: str) -> bool:
        return self._choices.recall(_REMOTE + name) is not None

    def save(self, remote: Remote) -> None:
        self._choices.remember(_REMOTE + remote.name, documents.encode(remote))

    def remove(self, name: str) -> None:
        """Inside a transaction. Its labels stay, for the log."""
        for prefix in (_REMOTE, _EVENT, _PAUSE):
            self._choices.remember(prefix + name, None)

    def label_of(self, tab: SessionId) -> str:
        """As `box:label`, also once the session is gone."""
        name = machines.machine_of(tab) or ""
        return machines.on_machine(name, self._labels(name).get(tab) or machines.bare(tab))

    def save_labels(self, name: str, labels: dict[SessionId, str]) -> None:
        older = {tab: label for tab, label in self._labels(name).items() if tab not in labels}
        self._choices.remember(_LABELS + name, documents.encode(dict([*(older | labels).items()][-_KEPT_LABELS:])))

    def last_event(self, name: str) -> int | None:
        number = self._choices.recall(_EVENT + name)
        return None if number is None else int(number)

    def save_last_event(self, name: str, number: int) -> None:
        self._choices.remember(_EVENT + name, str(number))

    def wanted_pause(self, name: str) -> bool | None:
        """A Pause all, or its end, that the machine has not heard of yet."""
        wanted = self._choices.recall(_PAUSE + name)
        return None if wanted is None else wanted == "on"

    def want_pause(self, name: str, paused: bool | None) -> None:
        self._choices.remember(_PAUSE + name, None if paused is None else "on" if paused else "off")

    def holder_of(self, note_id: NoteId) -> str | None:
        """The machine that has got a key's note from here, if that is still added."""
        name = self._choices.recall(_KEY + note_id)
        return name if name is not None and self.has(name) else None

    def save_holder(self, note_id: NoteId, name: str) -> None:
        self._choices.remember(_KEY + note_id, name)

    def departed(self) -> set[str]:
        """The origins of the imported notes that have gone to a remote."""
        return set(self._choices.recall_all(_DEPARTED))

    def save_departed(self, origin: str) -> None:
        self._choices.remember(_DEPARTED + origin, "")

    def _labels(self, name: str) -> dict[SessionId, str]:
        return documents.decode_one(self._choices.recall(_LABELS + name) or "{}", dict[SessionId, str])


def mirror_file(name: str) -> Path:
    """It is only a copy of what the machine has, so it is in no backup."""
    return paths.data_dir() / "remotes" / f"{name}.json"
