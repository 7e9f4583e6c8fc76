"""The tabs of pools and plans. They have no rows of their own, and exist for as long as notes wait in them."""

from thenq.core.ids import NoteId, SessionId, pool_tab
from thenq.store.database import Database

# The pool of a remote has that machine's name before its folder.
_SHARED = "(tab GLOB 'pool:/*' OR tab GLOB 'plan:*')"


def with_open_notes(database: Database) -> list[SessionId]:
    rows = database.query(f"SELECT DISTINCT tab FROM notes WHERE closed_at IS NULL AND {_SHARED} ORDER BY tab")
    return [tab for (tab,) in rows]


def count_waiting(database: Database) -> int:
    count: int = database.query(f"SELECT count(*) FROM notes WHERE status = 'queued' AND {_SHARED}")[0][0]
    return count


def due_in_pools(database: Database, now: float) -> list[NoteId]:
    """Those whose time has come."""
    condition = "due_at <= ? AND closed_at IS NULL AND +tab GLOB ?"
    return [each for (each,) in database.query(f"SELECT id FROM notes WHERE {condition}", now, pool_tab("/*"))]
