"""A message's sentences, with what each says and what stands around it."""

from typing import Literal

from thenq.core.sessions.questions.patterns import Cue, Patterns
from thenq.core.sessions.questions.prose import Sentence

# A sentence closes the message if no more prose than this follows it. Lists do not count: they may be its options.
CLOSING_CHARS = 400
# How far from a sentence its list's introduction, its options or a remark on it may be.
NEARBY_SENTENCES = 40

Finding = Literal["question", "request", "offer"]


class Message:
    def __init__(self, found: list[Sentence], patterns: Patterns) -> None:
        self.sentences = found
        self.patterns = patterns
        self._known: dict[tuple[Cue, str], int | None] = {}
        self.closing_from = len(found)
        prose = 0
        while self.closing_from and prose <= CLOSING_CHARS:
            self.closing_from -= 1
            sentence = found[self.closing_from]
            prose += len(sentence.folded) // (8 if sentence.role == "item" else 1)

    def find(self, cue: Cue, folded: str) -> int | None:
        if (cue, folded) not in self._known:
            self._known[cue, folded] = self.patterns.find(cue, folded)
        return self._known[cue, folded]

    def has(self, cue: Cue, *sentences: Sentence) -> bool:
        """Whether any of them has a phrase of this kind."""
        return any(self.find(cue, sentence.folded) is not None for sentence in sentences)

    def closes(self, index: int) -> bool:
        return index >= self.closing_from

    def before(self, index: int) -> list[Sentence]:
        """Nearest first."""
        return self.sentences[max(0, index - NEARBY_SENTENCES) : index][::-1]

    def after(self, index: int) -> list[Sentence]:
        return self.sentences[index + 1 : index + 1 + NEARBY_SENTENCES]

    def leads(self, index: int) -> list[Sentence]:
        """What introduces this sentence's list, or with a colon its paragraph."""
        sentence = self.sentences[index]
        if sentence.role != "item":
            # On the last line, and below code or a table that the colon led to, the agent speaks for itself again.
            if sentence.line == self.sentences[-1].line or sentence.follows_block:
                return []
            return [s for s in self.before(index)[:1] if s.folded.endswith(":")]
        return [s for s in self.before(index) if s.role != "item"][:1]

    def is_quoted(self, index: int) -> bool:
        """Part of a FAQ, a checklist or the wording of a dialog, which the agent only shows."""
        sentence = self.sentences[index]
        if self.has("reported", sentence):
            return True
        leads = self.leads(index)
        if self.has("request", *leads):
            return False
        label = sentence.folded[: sentence.folded.find(":") + 1]
        return self.find("quoted_list", label) is not None or self.has("quoted_list", *leads)
