"""The phrases of every language, searched together."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache
from typing import Literal, get_args

# See docs/internals/questions.md. A pattern file may leave any out, so one is never renamed or removed.
Cue = Literal[
    "request",
    "closing_request",
    "check",
    "outcome",
    "tell",
    "optional",
    "approval",
    "user_step",
    "promise",
    "options",
    "recommendation",
    "acted",
    "condition",
    "reported",
    "offer",
    "question",
    "courtesy",
    "addressed",
    "rhetorical",
    "answer",
    "undecided",
    "question_list",
    "quoted_list",
    "preference",
    "alternative",
    "open_ended",
    "which",
    "pick",
    "favoured",
    "taken",
    "usage",
    "more_work",
    "go_word",
    "next_task",
    "readiness",
    "plan",
    "finding",
    "topic",
]

_CLAUSE_START = r"(?:^|(?<=[,;:—–、(])|(?<= -)) ?"


@dataclass(frozen=True)
class Language:
    """One pattern file. Its cues are tried only on text that has a character of `script`."""

    script: str
    whole_words: bool
    cues: dict[Cue, list[str]]


def fold(text: str) -> str:
    """The form that patterns are written for. Folding once is much faster than matching without case."""
    return unicodedata.normalize("NFKC", text).lower().replace("’", "'").replace("i\u0307", "i").replace("ё", "е")


class _Script:
    """The languages that share a script share one expression per cue."""

    def __init__(self, script: str, whole_words: bool, languages: list[Language]) -> None:
        self.letter = re.compile(script)
        # All at once: on a busy machine, compiling at first use outlasts the second that a Stop hook waits.
        self.expressions = {cue: _expression(cue, whole_words, languages) for cue in get_args(Cue)}


def _expression(cue: Cue, whole_words: bool, languages: list[Language]) -> re.Pattern[str]:
    phrases = [phrase for language in languages for phrase in language.cues.get(cue, ())]
    openers = "|".join(phrase[1:] for phrase in phrases if phrase.startswith("^")) or "(?!)"
    others = "|".join(phrase for phrase in phrases if not phrase.startswith("^")) or "(?!)"
    before, after = (r"(?<!\w)", r"(?!(?<=\w)\w)") if whole_words else ("", "")
    return re.compile(f"{before}(?:{_CLAUSE_START}(?:{openers})|{others}){after}")


class Patterns:
    def __init__(self, languages: Iterable[Language]) -> None:
        groups: dict[tuple[str, bool], list[Language]] = defaultdict(list)
        for language in languages:
            groups[language.script, language.whole_words].append(language)
        scripts = [_Script(*key, members) for key, members in groups.items()]
        self._scripts_in = lru_cache(maxsize=8)(lambda text: [each for each in scripts if each.letter.search(text)])

    def find(self, cue: Cue, folded: str) -> int | None:
        """Where the first phrase of this kind starts."""
        starts = [match.start() for each in self._scripts_in(folded) if (match := each.expressions[cue].search(folded))]
        return min(starts) if starts else None

    def without(self, cue: Cue, folded: str) -> str:
        for each in self._scripts_in(folded):
            folded = each.expressions[cue].sub("", folded)
        return folded.strip(" ,;:")
