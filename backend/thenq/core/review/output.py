"""A command's output, as it is kept and as an agent gets it."""

import re

from thenq.core.text import is_image_line, printable

KEPT_LINES = 40
# Far more than is kept, since colours and progress bars fall away.
READ_BYTES = 200_000
# With the words around it, this still goes as one typed note.
_KEPT_CHARS = 4000
# Links, titles and character sets, of which `printable` would leave a part.
_OTHER_ESCAPES = re.compile(r"\x1b(?:\][^\x07\x1b\n]*(?:\x07|\x1b\\)|[ -/]+[0-~])")


def ending(output: str, code: int | None, timed_out: str) -> str:
    """After a failure, a last line says how it ended. `code` is None if it had to be stopped."""
    # Of a line that a progress bar has redrawn, the last state counts.
    shown = "\n".join(line.rstrip("\r").rpartition("\r")[2] for line in _OTHER_ESCAPES.sub("", output).split("\n"))
    lines = printable(shown).strip("\n")[-_KEPT_CHARS:].splitlines()[-KEPT_LINES:]
    return "\n".join(lines if code == 0 else [*lines, timed_out if code is None else f"[exit {code}]"])


def as_plain_text(output: str) -> str:
    """An agent would attach the file behind an `@word`, or behind an image's path on a line of its own."""
    lines = re.sub(r"(?<![\w\\])@(?=\S)", r"\\@", output).split("\n")
    return "\n".join(f"`{line.strip()}`" if is_image_line(line) else line for line in lines)
