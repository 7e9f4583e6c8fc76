"""A repository's own `.thenq.toml`, and CCManager's files."""

import os
import tomllib
from pathlib import Path

import msgspec
from msgspec import Struct, field

from thenq.core.errors import ThenqError
from thenq.core.project import Line, Preset, ProjectSettings, Words
from thenq.system import json_file

OWN_NAME, CCMANAGER_NAME = ".thenq.toml", ".ccmanager.json"
MAX_CHARS = 1 << 20


class _Preset(Struct, rename="camel"):
    id: str
    command: Line
    name: str = ""
    args: Words = ()
    fallback_args: Words = ()
    detection_strategy: str | None = None


class _Presets(Struct, rename="camel"):
    presets: list[_Preset] = []
    default_preset_id: str | None = None


class _Hook(Struct):
    command: Line = ""
    enabled: bool = True


class _Worktree(Struct, rename="camel"):
    auto_directory_pattern: Line | None = None
    copy_session_data: bool | None = None


class _Merge(Struct, rename="camel"):
    merge_args: Words | None = None
    rebase_args: Words | None = None


class _CCManager(Struct, rename="camel"):
    command_presets: _Presets = field(default_factory=_Presets)
    worktree: _Worktree = field(default_factory=_Worktree)
    worktree_hooks: dict[str, _Hook] = {}
    merge_config: _Merge = field(default_factory=_Merge)


def ccmanager_global_file() -> Path:
    return Path(os.environ.get("XDG_CONFIG_HOME") or Path.home() / ".config") / "ccmanager/config.json"


def read(path: Path) -> ProjectSettings:
    """A missing file sets nothing."""
    try:
        if not path.is_file():
            return ProjectSettings()
        if path.suffix == ".json":
            return _translated(msgspec.convert(json_file.read(path), _CCManager))
        with path.open(encoding="utf-8-sig") as file:
            text = file.read(MAX_CHARS + 1)
        if len(text) > MAX_CHARS:
            raise ValueError("it is larger than 1 MB")
        return msgspec.convert(tomllib.loads(text), ProjectSettings)
    except (OSError, ValueError, RecursionError, msgspec.ValidationError) as error:
        raise ThenqError(f"{path} is not in use: {error}.") from None


def _translated(theirs: _CCManager) -> ProjectSettings:
    listed, hooks = theirs.command_presets, theirs.worktree_hooks
    presets = {
        each.name or each.id: Preset(
            command=each.command, args=each.args, fallback_args=each.fallback_args, agent=each.detection_strategy
        )
        for each in listed.presets
    }
    commands = {name: hook.command if hook.enabled else "" for name, hook in hooks.items()}
    return ProjectSettings(
        presets=presets or None,
        default_preset=next(
            (each.name or each.id for each in listed.presets if each.id == listed.default_preset_id), None
        ),
        worktree_directory=theirs.worktree.auto_directory_pattern,
        copy_conversations=theirs.worktree.copy_session_data,
        pre_creation=commands.get("pre_creation"),
        post_creation=commands.get("post_creation"),
        merge_args=theirs.merge_config.merge_args,
        rebase_args=theirs.merge_config.rebase_args,
    )
