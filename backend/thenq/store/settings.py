"""The settings file."""

import threading
from pathlib import Path
from typing import TYPE_CHECKING, Any

import msgspec

from thenq.core.errors import NotFoundError, ThenqError
from thenq.store.settings_schema import Settings
from thenq.system.files import is_read_only, read_text, write_whole

if TYPE_CHECKING:
    from thenq.store.keys import Key

MAX_BYTES = 1 << 20
_SWITCHES = {"on": "true", "true": "true", "off": "false", "false": "false"}


class SettingsFile:
    """While the file is broken, the last good values stay in force and `problem` says what is wrong."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.values = Settings()
        self.problem: str | None = None
        # What the file says, without the defaults.
        self.written: dict[str, Any] = {}
        self._text = ""
        # Else a slow reader could put back the values from before a change.
        self._lock = threading.RLock()
        self.reload()

    def reload(self) -> bool:
        """Returns whether anything changed."""
        with self._lock:
            before = (self.values, self.problem)
            self._load()
            return before != (self.values, self.problem)

    def _load(self) -> None:
        try:
            text = self._read()
            if text != self._text or self.problem:
                table = _parse(text)
                self.values, self.problem, self._text = msgspec.convert(table, Settings), None, text
                self.written = table
        except (OSError, ValueError, RecursionError, msgspec.ValidationError) as error:
            self.problem = f"The settings file {self.path} is not in use: {error}."

    @property
    def unknown_keys(self) -> list[str]:
        from thenq.store import keys

        return keys.unknown(self.written, Settings)

    def get(self, key: str) -> Any:
        """`key` may be dotted, as in `sessions.api.label`."""
        self._require_readable()
        value = msgspec.to_builtins(self.values)
        for part in _key(key).parts:
            if not isinstance(value, dict) or part not in value:
                raise NotFoundError(f"The setting {key!r} is not set.")
            value = value[part]
        return value

    def set(self, key: str, value: object) -> None:
        """None brings back the default. Comments, order and unknown keys stay as they are."""
        self.set_all({tuple(_key(key).parts): value})

    def set_all(self, changes: dict[tuple[str, ...], object]) -> None:
        """By the parts of their keys, and in one write."""
        with self._lock:
            self._set(changes)

    def _set(self, changes: dict[tuple[str, ...], object]) -> None:
        import tomlkit
        from tomlkit.exceptions import TOMLKitError

        self.reload()
        key = ", ".join(map(".".join, changes))
        if is_read_only(self.path):
            raise ThenqError(f"{key} was not set: {self.path} is read-only.")
        try:
            old = self._read()
            # For the same limits, and the same words, as when it is loaded.
            _parse(old)
            document: Any = tomlkit.parse(old.replace("\r\n", "\n"))
        except (ValueError, RecursionError, TOMLKitError) as error:
            raise ThenqError(f"{key} was not set, because {self.path} cannot be read: {error}.") from None
        try:
            for (*tables, name), value in changes.items():
                table = document
                for part in tables:
                    table = table.get(part, {}) if value is None else table.setdefault(part, {})
                if value is None:
                    table.pop(name, None)
                else:
                    table[name] = value
            text = tomlkit.dumps(document)
            msgspec.convert(_parse(text), Settings)
        except (ValueError, TypeError, AttributeError, TOMLKitError, msgspec.ValidationError) as error:
            raise ThenqError(f"{key} was not set in {self.path}: {error}.") from None
        data = (text.replace("\n", "\r\n") if "\r\n" in old else text).encode()
        if len(data) > MAX_BYTES:
            raise ThenqError(f"{key} was not set: {self.path} would be larger than 1 MB.")
        write_whole(self.path, data)
        self.reload()

    def _require_readable(self) -> None:
        if self.problem:
            raise ThenqError(self.problem)

    def _read(self) -> str:
        return read_text(self.path, MAX_BYTES)


def parse_value(key: str, text: str) -> object:
    """A value as typed on the command line: plain text for a text setting, else a TOML value."""
    if _key(key).is_text:
        return text
    try:
        return _parse("value = " + _SWITCHES.get(text.lower(), text))["value"]
    except (ValueError, RecursionError):
        return text


def _key(key: str) -> "Key":
    from thenq.store import keys

    return keys.parse(key, Settings)


def _parse(text: str) -> dict[str, Any]:
    # Without a settings file, no command needs it.
    from thenq.system import toml_text

    return toml_text.parse(text)
