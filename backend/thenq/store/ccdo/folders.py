"""Where ccdo keeps its files. It follows the XDG variables on every system."""

import os
from pathlib import Path

from thenq.core.errors import NotFoundError
from thenq.system import paths

_FILES = ("queue.json", "history.jsonl", "auto.json", "sessions.json")


def locate(folder: Path | None, config: Path | None) -> tuple[Path, Path]:
    """The data folder and the settings file."""
    usual_config = paths.xdg_config_home() / "ccdo/config.json"
    data = (folder or paths.xdg_data_home() / "ccdo").absolute()
    config = config or (data / "config.json" if (data / "config.json").exists() else usual_config)
    has_data = any((data / name).exists() for name in (*_FILES, "config.json"))
    if not has_data and (folder is not None or not config.exists()):
        raise NotFoundError(f"{data} is not a folder with ccdo's data: it has no queue.json. `ccdo path` shows where.")
    for path in (config, *(data / name for name in _FILES)):
        if os.path.lexists(path) and not path.is_file():
            raise NotFoundError(f"{path} is not a file, or is a link to one that is missing.")
    return data, config
