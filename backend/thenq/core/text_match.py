"""Whether a prompt that is not a note's very text can still stem from it."""

import re
from itertools import takewhile
from operator import eq

from thenq.core.text import essence, is_image_line

# What a screen shows in place of a long paste or an image.
_PLACEHOLDER = re.compile(r"\[[^\[\]]{1,300}\]")
# Shorter text turns up in other prompts by chance.
_DISTINCTIVE_LENGTH = 16


def may_show(shown: str, sent: str) -> bool:
    """For a prompt on a screen, which may be cut at either end. One that shows nothing may be any."""
    expected = essence(sent)
    forms = essence(shown), essence(_PLACEHOLDER.sub("", shown))
    return any(form[:_DISTINCTIVE_LENGTH] in expected or form[-_DISTINCTIVE_LENGTH:] in expected for form in forms)


def is_shown_in(shown: str, sent: str) -> bool:
    """`may_show`, for enough of it to be no chance."""
    return len(essence(_PLACEHOLDER.sub("", shown))) >= _DISTINCTIVE_LENGTH and may_show(shown, sent)


def is_edit_of(prompt: str, sent: str) -> bool:
    """Whether it keeps all of the text, some whole lines of it, or most of its letters at its two ends."""
    reported, expected = essence(prompt), essence(sent)
    words, own = _words(prompt), _words(sent)
    if not reported or not expected:
        return False
    if own in (words[: len(own)], words[-len(own) :]):
        return True
    lines = [*filter(None, map(essence, sent.split("\n")))]
    if any(line == reported or (len(line) >= _DISTINCTIVE_LENGTH and line in reported) for line in lines):
        return True
    head = sum(takewhile(bool, map(eq, reported, expected)))
    tail = sum(takewhile(bool, map(eq, reversed(reported[head:]), reversed(expected[head:]))))
    return head + tail >= max(_DISTINCTIVE_LENGTH, len(expected) / 2)


def _words(text: str) -> list[str]:
    lines = (line for line in text.split("\n") if not is_image_line(line))
    return [*filter(None, (essence(word) for line in lines for word in line.split()))]
