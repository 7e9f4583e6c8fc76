"""The remotes on record. It needs only the store."""

from thenq.core.remotes.remote import Remote
from thenq.services.app import App


def listed(app: App) -> list[Remote]:
    return app.remotes.listed()
