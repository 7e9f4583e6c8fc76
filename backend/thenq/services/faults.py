"""Background jobs outlive their failures."""

import contextlib
import logging
from collections.abc import Iterator

from thenq.core.errors import ThenqError
from thenq.services.app import App

logger = logging.getLogger(__name__)


@contextlib.contextmanager
def survived(app: App, job: str) -> Iterator[None]:
    """A failure is shown in the window and logged once. The job runs again at its next turn."""
    try:
        yield
    except Exception as error:
        if app.report_fault(job, str(error)):
            logger.error("%s: %s", job, error, exc_info=not isinstance(error, ThenqError | OSError))
    else:
        app.report_fault(job, None)
