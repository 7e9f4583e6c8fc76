"""Where thenq keeps its files, and where the files that it ships are."""

import os
from pathlib import Path

import platformdirs

_PACKAGE = Path(__file__).resolve().parent.parent
_CHECKOUT = _PACKAGE.parent.parent


def data_dir() -> Path:
    return platformdirs.user_data_path("thenq")


def settings_file() -> Path:
    return platformdirs.user_config_path("thenq") / "config.toml"


def database_file() -> Path:
    return data_dir() / "thenq.db"


def log_file() -> Path:
    return data_dir() / "thenq.log"


def folder(name: str) -> Path:
    """A folder of the data directory, made on first use. Only the user may enter it."""
    path = data_dir() / name
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    path.mkdir(mode=0o700, exist_ok=True)
    return path


def xdg_data_home() -> Path:
    """For other programs' files. Unlike platformdirs, they go by the XDG folders on macOS too."""
    return Path(os.environ.get("XDG_DATA_HOME") or Path.home() / ".local/share")


def xdg_config_home() -> Path:
    return Path(os.environ.get("XDG_CONFIG_HOME") or Path.home() / ".config")


def from_user(text: str) -> Path:
    return Path(os.path.expanduser(text))  # noqa: PTH111 (pathlib raises for an unknown user)


def shipped(name: str) -> Path:
    """`hooks`, `locales` or `web/dist`. A checkout wins, because an editable install's copy goes stale."""
    return (_CHECKOUT if (_CHECKOUT / "pyproject.toml").exists() else _PACKAGE / "_data") / name


def spooled() -> list[Path]:
    """The `/queue` calls that are not notes yet."""
    return list((data_dir() / "spool").glob("[!.]*.*.*"))
