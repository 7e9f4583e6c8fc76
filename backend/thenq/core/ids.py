"""Ids have types of their own, so that a note's cannot be passed as a session's."""

import os
from typing import NewType

NoteId = NewType("NoteId", str)
SessionId = NewType("SessionId", str)

# Stands for the ideabox wherever a tab is named.
IDEABOX = SessionId("ideabox")


def new_note_id() -> NoteId:
    return NoteId(os.urandom(4).hex())
