"""Starting at login: an XDG autostart entry, a launchd agent on macOS, or Windows' Run key under WSL."""

import plistlib
import re
import sys
from pathlib import Path

from thenq.system import paths
from thenq.system.desktop import wsl
from thenq.system.files import own_files
from thenq.system.install import app_launcher, desktop_entry
from thenq.system.process import launch

_LABEL = "app.thenq"
_ARGUMENTS = ("start", "--here", "--login")
# How a desktop's own settings turn an entry off.
_DISABLED = re.compile(rb"^[ \t]*(Hidden\s*=\s*true|X-(GNOME|MATE)-Autostart-enabled\s*=\s*false)\s*$", re.MULTILINE)


def place() -> str:
    return wsl.login_entry() if wsl.distribution() else str(_file())


def is_on() -> bool:
    if wsl.distribution():
        return wsl.starts_at_login()
    return _file().is_file() and not _DISABLED.search(_file().read_bytes())


def turn_on() -> None:
    """From the next login on. A running app is left alone."""
    if wsl.distribution():
        # In the background, or a console window would stay open.
        wsl.start_at_login(desktop_entry.command("start", "--login"))
        return
    content = _agent() if sys.platform == "darwin" else desktop_entry.encoded(*_ARGUMENTS, icon=app_launcher.icon())
    # It may be a link to the launcher entry, as GNOME Tweaks makes it.
    if _file().is_symlink():
        _file().unlink()
    own_files.write(_file(), content)


def turn_off() -> bool:
    """Returns whether there was an entry."""
    if wsl.distribution():
        if found := wsl.starts_at_login():
            wsl.stop_starting_at_login()
    elif found := _file().is_symlink() or _file().exists():
        own_files.remove(_file())
    return found


def _file() -> Path:
    if sys.platform == "darwin":
        return Path.home() / f"Library/LaunchAgents/{_LABEL}.plist"
    return paths.xdg_config_home() / "autostart/thenq.desktop"


def _agent() -> bytes:
    # launchd does not make the log's folder.
    paths.folder("run")
    return plistlib.dumps(
        {
            "Label": _LABEL,
            "ProgramArguments": [*launch.own_command(), *_ARGUMENTS],
            # launchd sets no locale, and the shells that thenq starts would garble all but ASCII.
            "EnvironmentVariables": {"LC_CTYPE": "UTF-8", **desktop_entry.variables()},
            "RunAtLoad": True,
            "LimitLoadToSessionType": "Aqua",
            # Or it is throttled, with every agent that it starts.
            "ProcessType": "Interactive",
            # What it has started outlives `thenq quit`.
            "AbandonProcessGroup": True,
            "StandardErrorPath": str(paths.log_file()),
        }
    )
