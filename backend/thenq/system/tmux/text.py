"""Handing tmux a text that it must not interpret."""

import os
import re

from thenq.core.errors import ThenqError


def literal(text: str) -> str:
    """For an argument in which tmux expands formats, such as a window's name or a directory."""
    # Before a bracket, tmux leaves any number of # as it is.
    text = re.sub(r"#++(?!\[)", r"\g<0>\g<0>", text)
    # A closing semicolon would end the command.
    return text[:-1] + "\\;" if text.endswith(";") else text


def quoted(word: str) -> str:
    """For a word in a script that tmux reads."""
    if "\0" in word:
        raise ThenqError("A command cannot hold a NUL character.")
    return '"' + re.sub(rb"[^\w/.-]", lambda found: b"\\%03o" % found[0][0], os.fsencode(word)).decode() + '"'
