"""Whether a prompt that is not a note's very text can still stem from it."""

import re

from thenq.core.text import DISTINCTIVE_LENGTH, common_length, essence, is_image_line

# What a screen shows in place of a long paste or an image.
_PLACEHOLDER = re.compile(r"\[[^\[\]]{1,300}\]")


def may_show(shown: str, sent: str) -> bool:
    """For a prompt on a screen, which may be cut at either end. One that shows nothing may be any."""
    expected = essence(sent)
    forms = essence(shown), essence(_PLACEHOLDER.sub("", shown))
    return any(form[:DISTINCTIVE_LENGTH] in expected or form[-DISTINCTIVE_LENGTH:] in expected for form in forms)


def is_shown_in(shown: str, sent: str) -> bool:
    """`may_show`, for enough of it to be no chance."""
    return len(essence(_PLACEHOLDER.sub("", shown))) >= DISTINCTIVE_LENGTH and may_show(shown, sent)


def is_edit_of(prompt: str, sent: str) -> bool:
    """Whether it keeps all of the text, some whole lines of it, or most of its letters at its two ends."""
    reported, expected = essence(prompt), essence(sent)
    words, own = _words(prompt), _words(sent)
    if not reported or not expected:
        return False
    if own in (words[: len(own)], words[-len(own) :]):
        return True
    lines = [*filter(None, map(essence, sent.split("\n")))]
    if any(line == reported or (len(line) >= DISTINCTIVE_LENGTH and line in reported) for line in lines):
        return True
    head = common_length(reported, expected)
    tail = common_length(reported[head:][::-1], expected[head:][::-1])
    return head + tail >= max(DISTINCTIVE_LENGTH, len(expected) / 2)


def _words(text: str) -> list[str]:
    lines = (line for line in text.split("\n") if not is_image_line(line))
    return [*filter(None, (essence(word) for line in lines for word in line.split()))]
