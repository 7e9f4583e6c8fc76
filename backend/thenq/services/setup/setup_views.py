"""The doctor's checks and the settings form, as scripts and the page see them."""

from typing import Any, Literal

from msgspec import Struct

SettingKind = Literal["bool", "int", "float", "text", "choice", "list", "table"]


class Check(Struct):
    name: str
    status: Literal["ok", "warning", "error"]
    detail: str
    # The command that fixes it.
    fix: str | None = None
    # Whether the window can do that itself.
    fixable: bool = False
    # For the window, where `name` is not the word to show.
    label: str | None = None


class Setting(Struct):
    key: str
    kind: SettingKind
    label: str
    description: str
    group: str
    value: Any
    default: Any
    minimum: float | None = None
    maximum: float | None = None
    choices: dict[str, str] | None = None


class SettingsPage(Struct):
    path: str
    fields: list[Setting]
