"""The settings file."""

import threading
import time
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import msgspec

from thenq.core import line_ends
from thenq.core.errors import NotFoundError, ThenqError
from thenq.store.settings.schema import SAFE_SIDES, Settings, as_spelt
from thenq.system import files
from thenq.system.files import read_text, user_files

MAX_BYTES = 1 << 20
_NAMED_FAULTS = 5
_SAVING_SECONDS = 0.2
_ALL_SAFE = "Until it is mended, auto sends nothing and thenq does not press Enter."
Key = tuple[str, ...]


class SettingsFile:
    """A bad value costs only its setting, which takes its safe side, or else its last good value or its default."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.values = Settings()
        self.problem: str | None = None
        # What the file says, without the defaults.
        self.written: dict[str, Any] = {}
        # The empty key stands for the whole file.
        self._spoilt: list[Key] = []
        self._text: str | None = ""
        # Else a slow reader could put back the values from before a change.
        self._lock = threading.RLock()
        self.reload()

    def reload(self) -> bool:
        """Returns whether anything changed."""
        with self._lock:
            before = (self.values, self.problem)
            try:
                self._load()
            except (OSError, ValueError) as error:
                self._text = None
                self._adopt(self.written, [()])
                self.problem = f"The settings file {self.path} is not in use: {error}. {_ALL_SAFE}"
            return before != (self.values, self.problem)

    def _load(self) -> None:
        text = self._read()
        if self._text and not text:
            # An editor empties or moves the file as it saves, and the defaults are not all the safe sides.
            time.sleep(_SAVING_SECONDS)
            text = self._read()
        if text != self._text:
            # Without a settings file, no command needs it.
            from thenq.store.settings import mistakes

            table, faults = mistakes.sift(line_ends.plain(text), self.written)
            self._adopt(table, [fault.key for fault in faults])
            self._text, self.problem = text, self._describe(faults) if faults else None

    def _adopt(self, table: dict[str, Any], spoilt: list[Key]) -> None:
        self.values = msgspec.convert(table | _safe_values(spoilt), Settings)
        self.written, self._spoilt = table, spoilt

    def _describe(self, faults: Sequence[object]) -> str:
        named = [f"{fault}." for fault in faults[:_NAMED_FAULTS]]
        named += [f"And {len(faults) - _NAMED_FAULTS:,} more."] if len(faults) > _NAMED_FAULTS else []
        safe = [f"{name} = {msgspec.json.encode(value).decode()}" for name, value in _safe_values(self._spoilt).items()]
        meanwhile = (f"Until it is mended, {', '.join(safe)}. " if safe else "") + "The other settings hold."
        return f"{self.path}: {' '.join(named)} {_ALL_SAFE if () in self._spoilt else meanwhile}"

    @property
    def unknown_keys(self) -> list[str]:
        from thenq.store.settings import keys

        return keys.unknown(self.written, Settings)

    def require(self, *key: str) -> None:
        """For an action that must not go on without this setting, or without one under it."""
        if any(_overlap(key, each) for each in self._spoilt):
            raise ThenqError(self.problem)

    def get(self, key: str) -> Any:
        """The value in force. `key` may be dotted, as in `sessions.api.label`."""
        value = msgspec.to_builtins(self.values)
        for part in _parts(key):
            if not isinstance(value, dict) or part not in value:
                raise NotFoundError(f"The setting {key!r} is not set.")
            value = value[part]
        return value

    def set(self, key: str, value: object) -> None:
        """None brings back the default. Comments, order and all other keys, bad ones too, stay as they are."""
        self.set_all({_parts(key): as_spelt(key, value)})

    def set_all(self, changes: dict[Key, object]) -> None:
        """By the parts of their keys, and in one write."""
        names = ", ".join(map(".".join, changes))
        if files.is_read_only(self.path):
            raise ThenqError(f"{names} was not set: {self.path} is read-only.")
        self.path.parent.mkdir(parents=True, exist_ok=True)
        # The app and a command may each be changing a setting.
        with self._lock, files.locked(self.path.parent):
            old = self._editable(names)
            try:
                text = _changed(line_ends.plain(old), changes)
            except ValueError as error:
                raise ThenqError(f"{names} was not set in {self.path}: {error}.") from None
            data = line_ends.restored(old, text).encode()
            if len(data) > MAX_BYTES:
                raise ThenqError(f"{names} was not set: {self.path} would be larger than 1 MB.")
            user_files.write(self.path, data, over=old.encode() if self.path.exists() else None, mode=0o600)
            self._text = None
            self.reload()

    def _editable(self, names: str) -> str:
        """With its BOM."""
        from thenq.system.files import toml_file

        try:
            toml_file.parse(line_ends.plain(text := self._read()))
        except ValueError as error:
            raise ThenqError(f"{names} was not set, because {self.path} cannot be read: {error}.") from None
        return "\ufeff" + text if self.path.exists() and files.read(self.path, 3) == "\ufeff".encode() else text

    def _read(self) -> str:
        return read_text(self.path, MAX_BYTES)


def _changed(text: str, changes: dict[Key, object]) -> str:
    """A mistake elsewhere in the file is no obstacle, but the change must bring none."""
    from thenq.store.settings import edits, mistakes

    result = edits.changed(text, changes)
    known = {(fault.key, fault.cause) for fault in mistakes.sift(text, {})[1]}
    set_keys = [key for key, value in changes.items() if value is not None]
    for fault in mistakes.sift(result, {})[1]:
        is_own = any(_overlap(fault.key, key) for key in set_keys)
        if is_own or (fault.key, fault.cause) not in known:
            raise ValueError(fault.cause)
    return result


def _safe_values(spoilt: list[Key]) -> dict[str, Any]:
    sides = (side for name, side in SAFE_SIDES.items() if any(_overlap((name,), each) for each in spoilt))
    return {name: value for side in sides for name, value in side.items()}


def _overlap(one: Key, other: Key) -> bool:
    return one[: len(other)] == other[: len(one)]


def _parts(key: str) -> Key:
    from thenq.store.settings import keys

    return tuple(keys.parse(key, Settings).parts)
