"""Classify the message that ended a turn."""

import re
from collections.abc import Sequence
from functools import cache

import msgspec

from thenq.core.errors import ThenqError
from thenq.core.questions import Language, Patterns, Verdict, decide
from thenq.system.paths import shipped


def classify(text: str, extra_patterns: Sequence[str] = ()) -> Verdict:
    """`extra_patterns` are the user's own expressions: a match in a sentence of prose means `asks`."""
    return decide(text, _patterns(), [re.compile(pattern, re.IGNORECASE) for pattern in extra_patterns])


@cache
def _patterns() -> Patterns:
    folder = shipped("locales") / "questions"
    languages = []
    for path in sorted(folder.glob("*.json")):
        try:
            languages.append(msgspec.json.decode(path.read_text(encoding="utf-8-sig"), type=Language))
        except msgspec.DecodeError as error:
            raise ThenqError(f"{path} is not a file of question patterns: {error}") from error
    if not languages:
        raise ThenqError(f"There are no question patterns in {folder}. Install thenq again.")
    return Patterns(languages)
