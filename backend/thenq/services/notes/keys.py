"""A script's key for a note, which makes it harmless to add that note again."""

import hashlib

from thenq.core.errors import ThenqError
from thenq.core.ids import NoteId

MAX_CHARS = 200
# Longer than a random id: two keys with one id would lose a note.
ID_CHARS = 16


def note_id_for(key: str) -> NoteId:
    """The id comes from the key, and a note leaves only for a remote, which is then on record. So a key lasts."""
    if not key.strip() or len(key) > MAX_CHARS:
        raise ThenqError("A key has 1 to {limit} characters, and is not blank. Choose another.", limit=MAX_CHARS)
    return NoteId(hashlib.sha256(key.encode(errors="surrogatepass")).hexdigest()[:ID_CHARS])
