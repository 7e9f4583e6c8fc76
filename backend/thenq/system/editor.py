"""Opening a file in the user's text editor."""

import shutil
import subprocess
import sys
from pathlib import Path

from thenq.core.errors import ThenqError
from thenq.system.launch import child_environment

# xdg-open goes by the extension, which often leads to a browser, so it comes last.
_EDITORS = ("gnome-text-editor", "gedit", "kate", "kwrite", "mousepad", "xed", "pluma", "wslview", "xdg-open")


def open_text(path: Path) -> None:
    command = ["open", "-t"] if sys.platform == "darwin" else [*filter(shutil.which, _EDITORS)][:1]
    if not command:
        raise ThenqError(f"No text editor was found. The file is {path}.")
    quiet = subprocess.DEVNULL
    subprocess.Popen(
        [*command, path], stdin=quiet, stdout=quiet, stderr=quiet, env=child_environment(), start_new_session=True
    )
