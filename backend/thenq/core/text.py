"""Making text safe to type, and recognising it after an agent has rewritten it."""

import re
import shlex
import unicodedata
from itertools import accumulate

_ESCAPE_SEQUENCE = re.compile(r"\x1b\[[0-?]*[ -/]*[@-~]")
_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")
# Beside the format characters, these draw nothing: joiners, fillers, variation selectors, tags and reserved ones.
_FILLER = re.compile(
    "[\u034f\u115f\u1160\u17b4\u17b5\u180b-\u180f\u2065\u2800\u3164\ufe00-\ufe0f\uffa0\ufff0-\ufff8\U000e0000-\U000e0fff]"
)
IMAGE_TYPES = "png|jpe?g|gif|webp"
_IMAGE_LINE = re.compile(rf"""(['"]?)(?:/|~/).*\.(?:{IMAGE_TYPES})\1""", re.IGNORECASE)
# What agents put in the place of an image's path.
IMAGE_TAG = re.compile(rf"\[(?:Image\s+#?\s*\d+|(?:📷|image:)\s[^\]]{{1,300}}\.(?i:{IMAGE_TYPES}))\]")
_AGENT_MARKUP = re.compile(rf"{IMAGE_TAG.pattern}|</?pasted_content[^>\n]{{0,40}}>")
# Shorter text turns up inside other prompts by chance.
DISTINCTIVE_LENGTH = 16
# Begins a draft whose first rows are out of sight.
SCROLLED = "\0"


def printable(text: str) -> str:
    """Without anything that a terminal would act on."""
    text = text.replace("\r\n", "\n").replace("\r", "\n")
    return _CONTROL.sub("", _ESCAPE_SEQUENCE.sub("", text))


def as_read(text: str) -> str:
    """Without the invisible characters that an agent may drop before it looks for a command."""
    return "".join(character for character in text if not is_invisible(character))


def is_invisible(character: str) -> bool:
    return not character.isascii() and (unicodedata.category(character) == "Cf" or bool(_FILLER.match(character)))


def one_line(text: str, limit: int = 200) -> str:
    return " ".join(printable(text[: limit * 10]).split())[:limit]


def quoted_path(path: str) -> str:
    return shlex.quote(path) if "'" in path else f"'{path}'"


def is_image_line(line: str) -> bool:
    """A path alone on its line, which agents turn into an attachment."""
    return len(line) <= 4096 and _IMAGE_LINE.fullmatch(line.strip()) is not None


def unquoted(path: str) -> str:
    """The reverse of `quoted_path`, and of what terminals make of a dropped file."""
    path = path.strip()
    return path[1:-1].replace("'\"'\"'", "'") if path.startswith(("'", '"')) else path


def essence(text: str) -> str:
    """The letters and digits. Agents and terminals rewrite white space, marks and image paths, but not these."""
    return _letters(_without_images(text))


def echoes(prompt: str, sent: str) -> bool:
    """Whether a prompt that the agent reports is, or contains, the text that was sent."""
    reported, expected = essence(prompt), essence(sent)
    return reported == expected or (len(expected) >= DISTINCTIVE_LENGTH and expected in reported)


def lost_lines(prompt: str, sent: str) -> str | None:
    """The lines that a prompt lacks, if it is mostly a part of the text that was sent."""
    reported, lines = essence(prompt), sent.split("\n")
    letters = [essence(line) for line in lines]
    expected = "".join(letters)
    head = common_length(reported, expected)
    # A line that is lost may begin like the one after it.
    line_start = max(end for end in accumulate(map(len, letters), initial=0) if end <= head)
    head = line_start if expected.endswith(reported[line_start:]) else head
    tail = common_length(reported[head:][::-1], expected[head:][::-1])
    is_part = max(DISTINCTIVE_LENGTH, len(reported) / 2) <= head + tail < len(expected)
    if not is_part or expected in reported:
        return None
    spans = zip(lines, letters, accumulate(map(len, letters)), strict=True)
    return "\n".join(line for line, own, end in spans if end > head and end - len(own) < len(expected) - tail).strip()


def is_part_of(prompt: str, sent: str) -> bool:
    """Whether a prompt is the text without some lines, its start or its end. One that only resembles it is not."""
    rest = reported = essence(prompt)
    letters = [essence(line) for line in sent.split("\n")]
    for line in letters:
        rest = rest.removeprefix(line)
    expected = "".join(letters)
    is_cut = expected.startswith(reported) or expected.endswith(reported)
    return (is_cut or not rest) and lost_lines(prompt, sent) is not None


def shows(box: str, sent: str) -> bool:
    """Whether an input box holds the text that was sent and nothing else. A long text shows only its end."""
    bare = _AGENT_MARKUP.sub("", box)
    reduced = _letters if _letters(bare) else _marks
    if not (rest := reduced(bare)):
        # Only tags for images, or blank rows.
        return bool(box.strip()) and (not _marks(_without_images(sent)) or _ends_in_image(box, sent))
    # A few letters on one line have not scrolled: they are the user's, even if the note ends in them.
    may_be_cut = len(rest) >= DISTINCTIVE_LENGTH or "\n" in box.strip() or box.startswith(SCROLLED)
    for line in reversed(_AGENT_MARKUP.sub("", sent).split("\n")):
        own = reduced(line)
        if may_be_cut and own.endswith(rest):
            return True
        if rest.endswith(own):
            rest = rest.removesuffix(own)
        # The path of an image is gone if the agent has attached it.
        elif not is_image_line(line):
            return False
    return not rest


def common_length(one: str, other: str) -> int:
    """How many characters the two share at their start."""
    differences = (place for place, (own, others) in enumerate(zip(one, other, strict=False)) if own != others)
    return next(differences, min(len(one), len(other)))


def _ends_in_image(box: str, sent: str) -> bool:
    return box.startswith(SCROLLED) and box.rstrip().endswith("]") and is_image_line(sent.rstrip().rpartition("\n")[2])


def _without_images(text: str) -> str:
    return "".join(line for line in _AGENT_MARKUP.sub("", text).split("\n") if not is_image_line(line))


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", text)))


def _marks(text: str) -> str:
    """All that takes a cell of its own, for text that has no letter."""
    return "".join(each for each in unicodedata.normalize("NFKD", text) if unicodedata.category(each)[0] in "LNPS")
