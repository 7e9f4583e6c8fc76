"""Sessions for tests. A field goes by its stored name, whichever part of a session it is in."""

import msgspec

from thenq.core.sessions.session import Part, Session
from thenq.store import documents

NAMES = {"ended", "starting", "suspended", "turn_open", "stop_heard"}.union(
    *(kind.__struct_encode_fields__ for kind in (Session, *Part.__subclasses__()))
)
REQUIRED = {"id": "s", "agent": "a", "agent_name": "A", "cwd": "/p", "created_at": 0, "since": 0, "palette_color": ""}


def session_with(**fields):
    assert fields.keys() <= NAMES
    return documents.decode_session(documents.encode(REQUIRED | fields))


def changed(session, **fields):
    return session_with(**stored(session) | fields)


def stored(session):
    return msgspec.json.decode(documents.encode_session(session))
