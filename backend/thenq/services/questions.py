"""Classify the message that ended a turn."""

import re
from collections.abc import Sequence

from thenq.core.questions import Verdict


def classify(text: str, extra_patterns: Sequence[str] = ()) -> Verdict:
    last = text.strip().rpartition("\n\n")[2]
    if any(re.search(pattern, last, re.IGNORECASE) for pattern in ("[?？]", *extra_patterns)):
        return Verdict("asks", last[-500:])
    return Verdict("done")
