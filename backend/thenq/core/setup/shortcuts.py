"""The rules of the `shortcuts` setting. web/src/base/bindings.ts holds a key press to the same ones."""

import re

COMMANDS = (
    *("picker", "session_new", "session_next", "session_project", "tab_blocked"),
    *(f"page_{page}" for page in ("needs", "results", "review", "plans", "run")),
    *(f"page_{page}" for page in ("projects", "search", "log", "checks", "settings")),
    *("tab_next", "tab_previous", "tab_up", "tab_down", "session_finish", "pause", "theme", "queue_file", "help"),
    *(f"workspace_{name}" for name in ("toggle", "wait", "one", "two", "three", "previous", "next", "open", "outline")),
    *(f"workspace_{name}" for name in ("lines", "save", "reload", "send", "up", "down", "page_up", "page_down")),
    *(f"tab_{number}" for number in range(1, 10)),
)
_MODIFIERS = ("ctrl", "alt", "shift")
_FUNCTION_KEY = r"f([1-9]|1[0-2])"
_OTHER_KEY = r"[!-*,-~]|tab|space|enter|pageup|pagedown|arrowup|arrowdown"
# For editing text, for notes, and those that a browser or the desktop keeps.
_RESERVED = r"ctrl\+([acenqrtvwxyz]|enter)|ctrl\+shift\+[vz]|alt\+(d|m|s|tab|f4|arrowup|arrowdown)|shift\+f10"


def check(shortcuts: dict[str, str]) -> None:
    owners: dict[str, str] = {}
    for command, value in shortcuts.items():
        if command not in COMMANDS:
            raise ValueError(f"shortcuts: there is no command {command!r}. The commands are: {', '.join(COMMANDS)}")
        for keys in map(_normal, filter(None, value.split(" "))):
            if owners.setdefault(keys, command) != command:
                raise ValueError(f"shortcuts: {keys} is given to both {owners[keys]} and {command}")


def _normal(written: str) -> str:
    *held, key = written.lower().split("+")
    is_chord = {"ctrl", "alt"} & set(held) and re.fullmatch(_OTHER_KEY, key)
    if set(held) - set(_MODIFIERS) or not (is_chord or re.fullmatch(_FUNCTION_KEY, key)):
        raise ValueError(f"shortcuts: {written!r} is not ctrl or alt with a key, as in ctrl+shift+k, nor f1 to f12")
    keys = "+".join([*(name for name in _MODIFIERS if name in held), key])
    if re.fullmatch(_RESERVED, keys):
        raise ValueError(f"shortcuts: {keys} is reserved")
    return keys
