"""From sentences to a verdict. What is said counts, and so does where it stands in the message."""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import takewhile
from typing import Literal

from thenq.core.sessions.questions.asked import judge_question
from thenq.core.sessions.questions.choices import open_choice
from thenq.core.sessions.questions.message import Finding, Message
from thenq.core.sessions.questions.patterns import Patterns
from thenq.core.sessions.questions.prose import sentences
from thenq.core.sessions.questions.stated import judge_statement

SENTENCE_CHARS = 500
# The user's own patterns may be slow, so they see only the last sentences, and of a long one its two ends.
OWN_SENTENCES = 100
OWN_CHARS = 200


@dataclass(frozen=True)
class Verdict:
    verdict: Literal["asks", "offers", "done"]
    sentence: str | None = None


def decide(markdown: str, patterns: Patterns, own_match: Callable[[str], bool]) -> Verdict:
    """The last question decides; failing that the last request, a choice left open, or the last offer."""
    message = Message(sentences(markdown), patterns)
    last: dict[Finding, int] = {}
    for index, sentence in reversed(list(enumerate(message.sentences))):
        is_question = sentence.has_question_mark or message.has("question", sentence)
        finding = (judge_question if is_question else judge_statement)(message, index)
        if finding != "question" and any(map(own_match, _for_own_patterns(message, index))):
            finding = "request"
        if finding == "question":
            return Verdict("asks", _excerpt(message, index))
        if finding:
            last.setdefault(finding, index)
    if "request" in last:
        return Verdict("asks", _excerpt(message, last["request"]))
    if (choice := open_choice(message)) is not None:
        return Verdict("asks", _excerpt(message, choice))
    if "offer" in last:
        return Verdict("offers", _excerpt(message, last["offer"]))
    return Verdict("done")


def _for_own_patterns(message: Message, index: int) -> list[str]:
    if len(message.sentences) - index > OWN_SENTENCES:
        return []
    spoken = message.sentences[index].spoken
    return [spoken] if len(spoken) <= OWN_CHARS else [spoken[:OWN_CHARS], spoken[-OWN_CHARS:]]


def _excerpt(message: Message, index: int) -> str:
    """The sentence, with what it needs to make sense: the questions just before it, or the list it opens."""
    sentence = message.sentences[index]
    text = sentence.text
    if sentence.has_question_mark:
        for earlier in takewhile(lambda s: s.line == sentence.line and s.has_question_mark, message.before(index)):
            if len(earlier.text) + len(text) < SENTENCE_CHARS:
                text = f"{earlier.text} {text}"
        return text if len(text) <= SENTENCE_CHARS else "…" + text[1 - SENTENCE_CHARS :]
    if sentence.folded.endswith(":"):
        items = takewhile(lambda s: s.role == "item", message.after(index))
        text = f"{text} {'; '.join(item.text for item in items)}".strip()
    return text if len(text) <= SENTENCE_CHARS else text[: SENTENCE_CHARS - 1] + "…"
