"""Where each shell looks for a user's completions."""

import os
from pathlib import Path


def places() -> dict[str, Path]:
    """Shells go by the XDG folders on macOS too. zsh has no folder for a user, so this one must be added to fpath."""
    data = Path(os.environ.get("XDG_DATA_HOME") or Path.home() / ".local/share")
    config = Path(os.environ.get("XDG_CONFIG_HOME") or Path.home() / ".config")
    return {
        "bash": data / "bash-completion/completions/thenq",
        "zsh": data / "zsh/site-functions/_thenq",
        "fish": config / "fish/completions/thenq.fish",
    }
