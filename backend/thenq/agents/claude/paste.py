"""Getting text into Claude Code's input box as the user's own words."""

import re
import unicodedata
from collections.abc import Iterator

from thenq.agents.shared.pasting import PasteStep, bracketed
from thenq.core import cells
from thenq.core.text import IMAGE_TYPES, as_read, shows
from thenq.system.files import images
from thenq.system.tmux import Capture

# A longer paste, or one of several lines, reaches the model as quoted material.
_MAX_PASTE_UNITS = 380
# In a pane with fewer rows, so does a paste with a single line break.
_ROWS_FOR_LINES = 11
_ACTS_AS_COMMAND = re.compile(r"\s*(/|(exit|quit|:w?q!?)\s*$)", re.IGNORECASE)
# It takes a paste with an image's name in it for a path, so no paste has a whole one.
_INSIDE_SUFFIX = re.compile(rf"(?<=\.)(?={IMAGE_TYPES})", re.IGNORECASE)
_IMAGE_TAG = re.compile(r"\[Image\s+#\s*(\d+)\]")
# White space that it replaces, and text that it takes for its own markup.
_REWRITTEN = re.compile("[\t\u2028\u2029]|</?pasted_content|\\[(Image|Pasted text|\\.\\.\\.Truncated text) #\\d")
# The invisible characters that it keeps: those inside an emoji, and joiners in the scripts that need them.
_EMOJI, _JOINED = "[\u00a9\u00ae\u203c-\u3299\U0001f000-\U0001faff]", "[\u0620-\u0dff]"
_KEPT = re.compile(
    f"(?<={_EMOJI})(\ufe0f?\u200d(?={_EMOJI})|\ufe0f)|\ufe0f(?=\u20e3)|(?<={_JOINED})[\u200c\u200d](?={_JOINED})"
)


def rewrites(text: str) -> bool:
    rest = _KEPT.sub("", text)
    return bool(_REWRITTEN.search(text)) or not unicodedata.is_normalized("NFC", text) or as_read(rest) != rest


def has_room(capture: Capture, text: str) -> bool:
    return capture.rows >= _ROWS_FOR_LINES or ("\n" not in text and cells.width(text) < capture.columns * 2)


def defuse(text: str) -> str:
    first, newline, rest = text.partition("\n")
    if images.is_named_by(first) and first.lstrip().startswith("/"):
        return f'"{first.strip()}"{newline}{rest}'
    if _ACTS_AS_COMMAND.match(as_read(text)):
        return f"Note: {text}"
    return f" {text}" if as_read(text).startswith("!") else text


def steps(text: str) -> list[PasteStep]:
    """It attaches a path that is a paste of its own, but only once it has scaled the image. Text would overtake it."""
    found, keys, typed = [], "", ""
    # The closing space keeps Enter from completing a final `@word` or `:emoji`, or from following a backslash.
    for line in re.split(r"(?<=\n)", text + " "):
        typed += line
        if images.is_named_by(line):
            found.append(PasteStep(keys + bracketed(line.strip()), typed))
            keys, line = "", line[len(line.rstrip()) :]
        keys += "".join(map(bracketed, _pieces(line)))
    return [*found, PasteStep(keys, typed)]


def has_finished(step: PasteStep, draft: str, earlier_draft: str) -> bool:
    """The path of an image that it cannot read stays as text."""
    path = "".join(step.typed.rstrip().rpartition("\n")[2].split())
    tagged = draft.endswith("]") and _last_tag(draft) != _last_tag(earlier_draft)
    return (tagged or "".join(draft.split()).endswith(path[-40:])) and shows(draft, step.typed)


def _last_tag(draft: str) -> list[str]:
    return _IMAGE_TAG.findall(draft)[-1:]


def _pieces(line: str) -> Iterator[str]:
    for part in _INSIDE_SUFFIX.split(line):
        yield from (part[start : start + _MAX_PASTE_UNITS] for start in range(0, len(part), _MAX_PASTE_UNITS))
