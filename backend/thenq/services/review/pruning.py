"""Removing old checkpoints, also from repositories in which no agent runs any more."""

import contextlib
import time
from pathlib import Path

from thenq.services.app import App
from thenq.system.git import GitError
from thenq.system.git.checkpoints import pruning

EVERY_SECONDS = 3600
KEPT_PER_REPOSITORY = 2000
_KNOWN = "checkpoints:"


def remember(app: App, repository: str) -> None:
    if app.choices.recall(_KNOWN + repository) is None:
        app.choices.remember(_KNOWN + repository, "")


def prune(app: App, *, everything: bool = False) -> None:
    before = time.time() - (0 if everything else app.settings.checkpoint_days * 86_400)
    for repository in map(Path, app.choices.recall_all(_KNOWN)):
        # One that git refuses, or whose disk is not there, is tried again next time.
        with contextlib.suppress(GitError):
            is_deleted = not repository.exists() and repository.parent.parent.exists()
            if is_deleted or not pruning.prune(repository, before, KEPT_PER_REPOSITORY):
                app.choices.remember(f"{_KNOWN}{repository}", None)
