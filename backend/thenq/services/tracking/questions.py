"""Classify the message that ended a turn."""

import re
import time
from collections.abc import Sequence
from functools import cache, lru_cache

import msgspec

from thenq.core.errors import ThenqError
from thenq.core.questions import Language, Patterns, Verdict, decide
from thenq.system.paths import shipped

# Both are processor time, so a busy machine does not count.
OWN_PATTERNS_SECONDS = 0.25
_TRIAL_SECONDS = 0.1


class _SlowPatternError(Exception):
    """Carries the user's pattern."""


def classify(text: str, extra_patterns: Sequence[str] = ()) -> Verdict:
    """`extra_patterns` are the user's own expressions: a match in a sentence of prose means `asks`."""
    spent = 0.0

    def own_match(sentence: str) -> bool:
        nonlocal spent
        for pattern in extra_patterns:
            expression = _tried(pattern)
            start = time.thread_time()
            if expression and expression.search(sentence):
                return True
            spent += time.thread_time() - start
            if not expression or spent > OWN_PATTERNS_SECONDS:
                raise _SlowPatternError(pattern)
        return False

    try:
        return decide(text, _patterns(), own_match)
    except _SlowPatternError as slow:
        # It might have matched, so the turn is held, and the hold says why.
        return Verdict("asks", f"Held because this entry of question_patterns is too slow to run: {slow}")


@lru_cache(maxsize=512)
def _tried(pattern: str) -> re.Pattern[str] | None:
    """None if its time explodes on short runs, as that of `(a+)+$` does: a search cannot be stopped once begun."""
    expression = re.compile(pattern, re.IGNORECASE)
    runs = {"a", "1", " ", "a ", *pattern}
    start = time.thread_time()
    for length in range(4, 33):
        for run in runs:
            expression.search(run * length + "\0")
            if time.thread_time() - start > _TRIAL_SECONDS:
                return None
    return expression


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
