"""Where thenq keeps its files, and where the files that it ships are."""

import os
import sys
from pathlib import Path
from typing import Literal

_PACKAGE = Path(__file__).resolve().parent.parent
_CHECKOUT = _PACKAGE.parent.parent


def data_dir() -> Path:
    return (_mac_folder("data") if sys.platform == "darwin" else xdg_data_home()) / "thenq"


def settings_file() -> Path:
    return (_mac_folder("config") if sys.platform == "darwin" else xdg_config_home()) / "thenq/config.toml"


def _mac_folder(kind: Literal["data", "config"]) -> Path:
    # Not at the top: it is a tenth of `thenq add`.
    import platformdirs

    return platformdirs.user_data_path() if kind == "data" else platformdirs.user_config_path()


def database_file() -> Path:
    return data_dir() / "thenq.db"


def backups_dir() -> Path:
    return data_dir() / "database-backups"


def journal_dir() -> Path:
    return data_dir() / "journal"


def mirrors() -> tuple[Path, Path]:
    """The readable copies of the queue and of the history."""
    return data_dir() / "QUEUE.md", data_dir() / "HISTORY.md"


def log_file() -> Path:
    return data_dir() / "thenq.log"


def folder(name: str) -> Path:
    """A folder of the data directory, made on first use. Only the user may enter it."""
    path = data_dir() / name
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    path.mkdir(mode=0o700, exist_ok=True)
    return path


def xdg_data_home() -> Path:
    """Other programs, such as shells, go by the XDG folders on macOS too."""
    return _xdg_folder("XDG_DATA_HOME", ".local/share")


def xdg_config_home() -> Path:
    return _xdg_folder("XDG_CONFIG_HOME", ".config")


def _xdg_folder(variable: str, default: str) -> Path:
    """The specification has a relative path ignored."""
    chosen = Path(os.environ.get(variable, ""))
    return chosen if chosen.is_absolute() else Path.home() / default


def from_user(text: str) -> Path:
    return Path(os.path.expanduser(text))  # noqa: PTH111 (pathlib raises for an unknown user)


def shipped(name: str) -> Path:
    """`hooks`, `locales` or `web/dist`. A checkout wins, because an editable install's copy goes stale."""
    return (_CHECKOUT if (_CHECKOUT / "pyproject.toml").exists() else _PACKAGE / "_data") / name


def spooled() -> list[Path]:
    """The `/queue` calls that are not notes yet."""
    return list((data_dir() / "spool").glob("[!.]*.*.*"))


def completion_files() -> dict[str, Path]:
    """Where each shell looks for them. zsh has no folder for a user, so this one must be added to fpath."""
    data, config = xdg_data_home(), xdg_config_home()
    return {
        "bash": data / "bash-completion/completions/thenq",
        "zsh": data / "zsh/site-functions/_thenq",
        "fish": config / "fish/completions/thenq.fish",
    }
