"""A further agent, as the user describes it in the settings."""

import re
from typing import Annotated

from msgspec import Meta, Struct

Pattern = Annotated[str, Meta(max_length=500)]
Needed = Annotated[str, Meta(min_length=1, max_length=500)]


class Description(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    name: str = ""
    # The name of its program or script.
    process: Needed
    # Regular expressions. `input` matches the start of the line on which a prompt is typed.
    input: Needed
    busy: Needed
    dialog: Needed
    # Its last match after the last prompt, or that match's group, is the closing message.
    reply: Pattern = ""
    error: Pattern = ""

    def __post_init__(self) -> None:
        for pattern in (self.input, self.busy, self.dialog, self.reply, self.error):
            try:
                re.compile(pattern)
            except re.error as error:
                raise ValueError(f"{pattern!r} is not a regular expression ({error})") from None
