"""From sentences to a verdict. What is said counts, and so does where it stands in the message."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from itertools import takewhile
from typing import Literal

from thenq.core.questions.patterns import Cue, Patterns
from thenq.core.questions.prose import Sentence, sentences

SENTENCE_CHARS = 500
# A sentence closes the message if no more prose than this follows it. Lists do not count: they may be its options.
CLOSING_CHARS = 400
# How far from a sentence its list's introduction, its options or a remark on it may be.
NEARBY_SENTENCES = 40
# A recommendation leaves a choice open only among this many last sentences.
CHOICE_SENTENCES = 4
# The user's own patterns may be slow, so they see only the last sentences, and of a long one its two ends.
OWN_SENTENCES = 100
OWN_CHARS = 200

_OPTIONAL_TYPE = re.compile(r"(?:\b(?:String|Int|Long|Bool|Boolean|Double|Float|Any|Date|int|bool)|[>\]])\?$")

_Finding = Literal["question", "request", "offer"]


@dataclass(frozen=True)
class Verdict:
    verdict: Literal["asks", "offers", "done"]
    sentence: str | None = None


def decide(markdown: str, patterns: Patterns, own_match: Callable[[str], bool]) -> Verdict:
    """The last question decides; failing that the last request, a choice left open, or the last offer."""
    message = _Message(sentences(markdown), patterns)
    last: dict[_Finding, int] = {}
    for index in reversed(range(len(message.sentences))):
        finding = message.judge(index)
        if finding != "question" and any(map(own_match, message.for_own_patterns(index))):
            finding = "request"
        if finding == "question":
            return Verdict("asks", message.excerpt(index))
        if finding:
            last.setdefault(finding, index)
    if "request" in last:
        return Verdict("asks", message.excerpt(last["request"]))
    if (choice := message.open_choice()) is not None:
        return Verdict("asks", message.excerpt(choice))
    if "offer" in last:
        return Verdict("offers", message.excerpt(last["offer"]))
    return Verdict("done")


class _Message:
    def __init__(self, found: list[Sentence], patterns: Patterns) -> None:
        self.sentences = found
        self._patterns = patterns
        self._known: dict[tuple[Cue, str], bool] = {}
        self._closing_from = len(found)
        prose = 0
        while self._closing_from and prose <= CLOSING_CHARS:
            self._closing_from -= 1
            sentence = found[self._closing_from]
            prose += len(sentence.folded) // (8 if sentence.role == "item" else 1)

    def judge(self, index: int) -> _Finding | None:
        sentence = self.sentences[index]
        if sentence.has_question_mark or self._has("question", sentence):
            return self._judge_question(index)
        return self._judge_statement(index)

    def for_own_patterns(self, index: int) -> list[str]:
        if len(self.sentences) - index > OWN_SENTENCES:
            return []
        spoken = self.sentences[index].spoken
        return [spoken] if len(spoken) <= OWN_CHARS else [spoken[:OWN_CHARS], spoken[-OWN_CHARS:]]

    def open_choice(self) -> int | None:
        """Options were laid out and none was taken: the sentence that recommends one, or that invites a reply."""
        end = len(self.sentences)
        for index in reversed(range(max(self._closing_from, end - CHOICE_SENTENCES), end)):
            sentence = self.sentences[index]
            if self._has("recommendation", sentence) or self._has("tell", sentence):
                nearby = [*self._before(index), sentence, *self._after(index)]
                has_options = any(self._has("options", s) for s in nearby)
                return index if has_options and not any(self._has("acted", s) for s in nearby) else None
        return None

    def excerpt(self, index: int) -> str:
        """The sentence, with what it needs to make sense: the questions just before it, or the list it opens."""
        sentence = self.sentences[index]
        text = sentence.text
        if sentence.has_question_mark:
            for earlier in takewhile(lambda s: s.line == sentence.line and s.has_question_mark, self._before(index)):
                if len(earlier.text) + len(text) < SENTENCE_CHARS:
                    text = f"{earlier.text} {text}"
            return text if len(text) <= SENTENCE_CHARS else "…" + text[1 - SENTENCE_CHARS :]
        if sentence.folded.endswith(":"):
            items = takewhile(lambda s: s.role == "item", self._after(index))
            text = f"{text} {'; '.join(item.text for item in items)}".strip()
        return text if len(text) <= SENTENCE_CHARS else text[: SENTENCE_CHARS - 1] + "…"

    def _judge_statement(self, index: int) -> _Finding | None:
        sentence = self.sentences[index]
        closing = index >= self._closing_from
        # "If the plan looks right, I'll start" has a condition too, but the condition is the user's yes.
        if closing and (self._has("approval", sentence) or self._waits_on_step(index)) and not self._is_quoted(index):
            return "request"
        request = self._request_start(sentence, closing)
        if request is None:
            return self._judge_invitation(index) if closing else None
        if self._is_quoted(index):
            return None
        # "If it fails again, send me the log" waits for nothing.
        condition = self._patterns.find("condition", sentence.folded)
        if condition is not None and condition <= request:
            return "offer" if closing else None
        return "request"

    def _waits_on_step(self, index: int) -> bool:
        """Whatever the user is to do, it is a request when the agent's own next move hangs on it."""
        sentence = self.sentences[index]
        if not self._has("user_step", sentence):
            return False
        step = self._patterns.find("user_step", sentence.folded) or 0
        condition = self._patterns.find("condition", sentence.folded)
        if condition is not None and condition < step:
            return False
        return self._has("promise", sentence) or any(
            self._has("promise", s) and not self._has("condition", s) and not self._has("offer", s)
            for s in self._after(index)[:1]
        )

    def _request_start(self, sentence: Sentence, closing: bool) -> int | None:
        cues: list[Cue] = ["request"]
        if closing and self._speaks(sentence):
            cues.append("closing_request")
            # "Try it again" wants to hear back. "Try it and you'll see the icon" only says how to use the work.
            if sentence.role != "item" and self._has("check", sentence) and not self._has("outcome", sentence):
                cues.append("check")
        starts = (self._patterns.find(cue, sentence.folded) for cue in cues)
        return min((start for start in starts if start is not None), default=None)

    def _judge_invitation(self, index: int) -> _Finding | None:
        """Being told to write back is a request, whatever about, unless the sentence leaves it to the user."""
        sentence = self.sentences[index]
        if self._speaks(sentence) and self._has("tell", sentence) and not self._is_quoted(index):
            is_optional = self._has("condition", sentence) or self._has("optional", sentence)
            return "offer" if is_optional else "request"
        return "offer" if self._has("offer", sentence) else None

    def _judge_question(self, index: int) -> _Finding | None:
        sentence = self.sentences[index]
        after = self._after(index)
        closing = index >= self._closing_from
        if self._is_quoted(index) or self._is_answered(index):
            return None
        if self._has("courtesy", sentence):
            has_options = bool(after) and after[0].role == "item"
            if has_options or self._has("approval", sentence):
                return "question"
            return "offer" if closing else None
        if after and self._has("rhetorical", sentence) and not self._is_left_open(index):
            return None
        if self._has("addressed", sentence) or self._has("request", sentence):
            return "question"
        if _OPTIONAL_TYPE.search(sentence.spoken) or sentence.folded.endswith(")"):
            return None
        if any(self._has("question_list", lead) for lead in [sentence, *self._leads(index)]):
            return "question"
        if not after or self._is_left_open(index):
            return "question"
        return "question" if self._stands_as_question(index) else None

    def _stands_as_question(self, index: int) -> bool:
        """With no telling words, only the layout says whether the text below is a remark or the answer."""
        sentence, following = self.sentences[index], self.sentences[index + 1]
        closing = index >= self._closing_from
        if sentence.role == "heading":
            # One question heading above a list offers a choice. Several are the outline of a report.
            others = (s for s in [*self._before(index), *self._after(index)] if s.role == "heading")
            return closing and following.role == "item" and not any(s.has_question_mark for s in others)
        return closing or (sentence.role != "item" and following.line != sentence.line)

    def _speaks(self, sentence: Sentence) -> bool:
        """A list mostly names things, but its last step may be said to the user."""
        return sentence.role != "item" or sentence.line == self.sentences[-1].line

    def _is_answered(self, index: int) -> bool:
        sentence = self.sentences[index]
        return any(
            (following.line == sentence.line or following.role != "item")
            and not following.has_question_mark
            and self._has("answer", following)
            for following in self._after(index)[:1]
        )

    def _is_left_open(self, index: int) -> bool:
        return any(self._has("undecided", following) for following in self._after(index)[:2])

    def _is_quoted(self, index: int) -> bool:
        """Part of a FAQ, a checklist or the wording of a dialog, which the agent only shows."""
        if self._has("reported", self.sentences[index]):
            return True
        leads = self._leads(index)
        if any(self._has("request", lead) for lead in leads):
            return False
        return self._has("quoted_list", self.sentences[index], before_colon=True) or any(
            self._has("quoted_list", lead) for lead in leads
        )

    def _leads(self, index: int) -> list[Sentence]:
        """What introduces this sentence's list, or with a colon its paragraph."""
        sentence = self.sentences[index]
        if sentence.role != "item":
            # On the last line, and below code or a table that the colon led to, the agent speaks for itself again.
            if sentence.line == self.sentences[-1].line or sentence.follows_block:
                return []
            return [s for s in self._before(index)[:1] if s.folded.endswith(":")]
        return [s for s in self._before(index) if s.role != "item"][:1]

    def _has(self, cue: Cue, sentence: Sentence, before_colon: bool = False) -> bool:
        text = sentence.folded[: sentence.folded.find(":") + 1] if before_colon else sentence.folded
        if (cue, text) not in self._known:
            self._known[cue, text] = self._patterns.has(cue, text)
        return self._known[cue, text]

    def _before(self, index: int) -> list[Sentence]:
        """Nearest first."""
        return self.sentences[max(0, index - NEARBY_SENTENCES) : index][::-1]

    def _after(self, index: int) -> list[Sentence]:
        return self.sentences[index + 1 : index + 1 + NEARBY_SENTENCES]
