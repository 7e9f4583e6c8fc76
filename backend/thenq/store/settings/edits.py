"""Changing values in the text of the settings file, and nothing else in it."""

from typing import Any

import tomlkit
from tomlkit.exceptions import TOMLKitError

from thenq.system.files import toml_file


def changed(text: str, changes: dict[tuple[str, ...], object]) -> str:
    """None removes a key. The `ValueError` gives the cause."""
    try:
        wanted = toml_file.parse(text)
        document = tomlkit.parse(text)
        for root in (wanted, document):
            for key, value in changes.items():
                _change(root, key, value)
        result = tomlkit.dumps(document)
    except (TypeError, AttributeError, RecursionError, TOMLKitError) as error:
        raise ValueError(str(error)) from None
    # tomlkit can put a new table where it swallows the keys that follow.
    if _filled(toml_file.parse(result)) != _filled(wanted):
        raise ValueError("thenq cannot edit this layout without changing other values, so edit the file")
    return result


def _change(table: Any, key: tuple[str, ...], value: object) -> None:
    *tables, name = key
    for part in tables:
        table = table.get(part, {}) if value is None else table.setdefault(part, {})
    old = table.get(name)
    # A table or a list is changed in place, which keeps the comments inside it.
    if value is None:
        table.pop(name, None)
    elif isinstance(value, dict) and isinstance(old, dict):
        for inner in [*value, *(old.keys() - value.keys())]:
            _change(old, (inner,), value.get(inner))
    elif isinstance(value, list) and isinstance(old, list):
        _change_list(old, value)
    elif old != value or isinstance(old, bool) != isinstance(value, bool) or isinstance(old, float):
        table[name] = value


def _change_list(old: list[object], new: list[object]) -> None:
    for index in reversed(range(len(old))):
        if old[index] not in new:
            del old[index]
    for index, item in enumerate(new):
        if index == len(old) or old[index] != item:
            old.insert(index, item)
    for _ in old[len(new) :]:
        del old[len(old) - 1]


def _filled(value: object) -> object:
    """Without empty tables, which come and go with their last key, and with `nan` equal to itself."""
    if isinstance(value, dict):
        return {key: inner for key, each in value.items() if (inner := _filled(each)) != {}}
    return list(map(_filled, value)) if isinstance(value, list | tuple) else value if value == value else "nan"
