"""Removing old checkpoints, also from repositories in which no agent runs any more."""

import time
from pathlib import Path

from thenq.services.app import App
from thenq.system.git.checkpoints import pruning

EVERY_SECONDS = 3600
KEPT_PER_REPOSITORY = 2000
_KNOWN = "checkpoints:"


def remember(app: App, repository: str) -> None:
    if app.choices.recall(_KNOWN + repository) is None:
        app.choices.remember(_KNOWN + repository, "")


def prune(app: App) -> None:
    before = time.time() - app.settings.checkpoint_days * 86_400
    for repository in map(Path, app.choices.recall_all(_KNOWN)):
        if not repository.is_dir() or not pruning.prune(repository, before, KEPT_PER_REPOSITORY):
            app.choices.remember(f"{_KNOWN}{repository}", None)
