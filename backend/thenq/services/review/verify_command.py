"""Which verify command applies in a folder, and running it."""

import time
from collections.abc import Callable

from thenq.core.notes.verification import VerifyCommand, VerifyRun
from thenq.core.projects.project_settings import ProjectSettings
from thenq.core.review import output
from thenq.services.app import App
from thenq.system import git
from thenq.system.process import user_command


def chosen(app: App, project: ProjectSettings, own: str | None = None) -> VerifyCommand | None:
    """`own` is a note's command. An empty one, there or in the project's settings, switches verifying off."""
    text = (project.verify or "" if own is None else own).strip()
    retries = app.settings.verify_retries if project.verify_retries is None else project.verify_retries
    seconds = project.verify_timeout or app.settings.verify_timeout
    return VerifyCommand(text=text, retries=retries, seconds=seconds, of_project=own is None) if text else None


def run(app: App, command: VerifyCommand, folder: str, abandon: Callable[[], bool] = bool) -> VerifyRun:
    """Nothing that it starts outlives it, or thenq."""
    began = time.monotonic()
    folder = str(git.root_above(folder) or folder) if command.of_project else folder
    ran = user_command.capture(
        command.text, folder, command.seconds, abandon=abandon, leaves_nothing=True, kept_bytes=output.READ_BYTES
    )
    ending = output.ending(ran.output, ran.code, app.text("check.timeout", seconds=f"{command.seconds:g}"))
    return VerifyRun(passed=ran.code == 0, output=ending, ended_at=time.time(), seconds=time.monotonic() - began)
