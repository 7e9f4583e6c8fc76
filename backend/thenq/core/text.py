"""Making text safe to type, and recognising it after an agent has rewritten it."""

import re
import shlex
import unicodedata

_ESCAPE_SEQUENCE = re.compile(r"\x1b\[[0-?]*[ -/]*[@-~]")
_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")
# Beside the format characters, these draw nothing: joiners, fillers, variation selectors, tags and reserved ones.
_FILLER = re.compile(
    "[\u034f\u115f\u1160\u17b4\u17b5\u180b-\u180f\u2065\u2800\u3164\ufe00-\ufe0f\uffa0\ufff0-\ufff8\U000e0000-\U000e0fff]"
)
_IMAGE_SUFFIX = r"\.(?:png|jpe?g|gif|webp)"
_IMAGE_LINE = re.compile(rf"""(['"]?)(?:/|~/).*{_IMAGE_SUFFIX}\1""", re.IGNORECASE)
_AGENT_MARKUP = re.compile(r"\[Image\s+#?\d+\]|</?pasted_content[^>\n]{0,40}>")
# Shorter text turns up inside other prompts by chance.
_DISTINCTIVE_LENGTH = 16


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


def essence(text: str) -> str:
    """The letters and digits. Agents and terminals rewrite white space, marks and image paths, but not these."""
    lines = _AGENT_MARKUP.sub("", text).split("\n")
    return _letters("".join(line for line in lines if not is_image_line(line)))


def echoes(prompt: str, sent: str) -> bool:
    """Whether a prompt that the agent reports is, or contains, the text that was sent."""
    reported, expected = essence(prompt), essence(sent)
    return reported == expected or (len(expected) >= _DISTINCTIVE_LENGTH and expected in reported)


def shows(box: str, sent: str) -> bool:
    """Whether an input box holds the text that was sent and nothing else. A long text shows only its end."""
    visible = _letters(_AGENT_MARKUP.sub("", box))
    if not visible:
        return bool(box.strip()) and not essence(sent)
    # A path that the agent could not attach stays as it is.
    wholes = (essence(sent), _letters(sent))
    # A few letters on one line have not scrolled: they are the user's, even if the note ends in them.
    may_be_cut = len(visible) >= _DISTINCTIVE_LENGTH or "\n" in box.strip()
    return any(whole.endswith(visible) if may_be_cut else whole == visible for whole in wholes)


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", text)))
