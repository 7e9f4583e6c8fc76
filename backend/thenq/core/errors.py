"""Failures that the user can act on. Each way in shows the message, never a traceback."""


class ThenqError(Exception):
    """The message names the cause."""


class NotFoundError(ThenqError):
    """No such note, session or setting."""


class StorageError(ThenqError):
    """The disk or the database refused."""


class StaleError(ThenqError):
    """What the user meant to answer is no longer there."""
