"""Where each shell looks for a user's completions."""

from pathlib import Path

from thenq.system import paths


def places() -> dict[str, Path]:
    """zsh has no folder for a user, so this one must be added to fpath."""
    data, config = paths.xdg_data_home(), paths.xdg_config_home()
    return {
        "bash": data / "bash-completion/completions/thenq",
        "zsh": data / "zsh/site-functions/_thenq",
        "fish": config / "fish/completions/thenq.fish",
    }
