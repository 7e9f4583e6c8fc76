"""Pasting a note with images. An agent attaches an image only when its path is a paste of its own."""

import re
from collections.abc import Iterator
from itertools import combinations, islice

from msgspec import Struct

from thenq.core.text import IMAGE_TAG, is_image_line, shows
from thenq.system.files import images

_MAX_GUESSES = 500


class PasteStep(Struct, frozen=True):
    keys: str
    # The text up to the end of this step.
    typed: str
    is_image: bool = False


def bracketed(text: str) -> str:
    return f"\x1b[200~{text}\x1b[201~"


def steps(text: str) -> Iterator[PasteStep]:
    """An image takes time to attach, so that text would overtake it. And some agents join pastes that come at once."""
    typed = ""
    for part in _parts(text + " "):
        typed += part
        # Some agents take a blank paste as the order to paste the clipboard.
        if part.strip():
            is_image = images.is_named_by(part)
            yield PasteStep(bracketed(part.strip() if is_image else part), typed, is_image)


def has_shown(step: PasteStep, draft: str, earlier_draft: str) -> bool:
    """The path of an image that the agent cannot read stays as text."""
    if not images.is_named_by(line := step.typed.rpartition("\n")[2]):
        return draft != earlier_draft
    path = "".join(line.split())
    is_tagged = draft != earlier_draft and any(tag.end() == len(draft) for tag in IMAGE_TAG.finditer(draft))
    return is_tagged or "".join(draft.split()).endswith(path[-40:])


def shows_collapsed(draft: str, text: str, placeholder: re.Pattern[str]) -> bool:
    """Whether the draft is the text, with a placeholder for some of its pastes."""
    rest, count = placeholder.subn("", draft)
    parts = _parts(text)
    written = [number for number, part in enumerate(parts) if part.strip() and not images.is_named_by(part)]
    for hidden in islice(combinations(written, count), _MAX_GUESSES) if count else ():
        if shows(rest, "\n".join(part for number, part in enumerate(parts) if number not in hidden)):
            return True
    return False


def missing_images(prompt: str, sent: str) -> list[str]:
    named = [line.strip() for line in sent.split("\n") if images.is_named_by(line)]
    if len(IMAGE_TAG.findall(prompt)) >= len(set(named)):
        return []
    as_text = {line.strip() for line in prompt.split("\n") if is_image_line(line)}
    return [line for line in named if line in as_text] or named


def _parts(text: str) -> list[str]:
    """Text and the paths of images, in turn."""
    parts = [""]
    for piece in re.split(r"(\n)", text):
        if images.is_named_by(piece):
            parts += [piece, ""]
        else:
            parts[-1] += piece
    return list(filter(None, parts))
