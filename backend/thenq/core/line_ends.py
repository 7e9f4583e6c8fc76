"""Text is edited with `\\n` alone. These take a file's BOM and line ends off, and put them back."""

import re
from collections import defaultdict, deque

_BOM = "\ufeff"
_END = re.compile(r"\r\n|\r|\n")
# difflib is quadratic at worst. Past this many lines between the first edit and the last, lines pair up by text alone.
_MAX_COMPARED = 3000


def plain(stored: str) -> str:
    return _END.sub("\n", stored.removeprefix(_BOM))


def usual_end(stored: str) -> str:
    both = stored.count("\r\n")
    counts = {"\n": stored.count("\n") - both, "\r\n": both, "\r": stored.count("\r") - both}
    return max(counts, key=counts.__getitem__)


def restored(stored: str, edited: str) -> str:
    """`edited` with the BOM of `stored`. A line keeps its end, and a new one gets the commonest."""
    bom = _BOM if stored.startswith(_BOM) else ""
    ends, usual = _END.findall(stored), usual_end(stored)
    *lines, last = _END.split(edited)
    if len(set(ends)) < 2:
        return bom + usual.join([*lines, last])
    kept = _matched_ends(plain(stored).split("\n")[:-1], ends, lines)
    written = [line + kept.get(index, usual) for index, line in enumerate(lines)]
    for index in range(1, len(written)):
        # Together these two would read as one line end.
        if written[index] == "\n" and written[index - 1].endswith("\r"):
            written[index] = "\r\n"
    return bom + "".join(written) + last


def _matched_ends(old: list[str], ends: list[str], new: list[str]) -> dict[int, str]:
    # Most commands load this module, and few files mix their line ends.
    from difflib import SequenceMatcher

    head = _common_start(old, new)
    tail = _common_start(old[head:][::-1], new[head:][::-1])
    old_stop, new_stop = len(old) - tail, len(new) - tail
    blocks = [(0, head, 0, head), (old_stop, len(old), new_stop, len(new))]
    if max(old_stop, new_stop) - head > _MAX_COMPARED:
        blocks.append((head, old_stop, head, new_stop))
    else:
        opcodes = SequenceMatcher(None, old[head:old_stop], new[head:new_stop]).get_opcodes()
        blocks += [(head + a, head + b, head + c, head + d) for _, a, b, c, d in opcodes]
    kept = {}
    for old_from, old_to, new_from, new_to in blocks:
        by_text: defaultdict[str, deque[str]] = defaultdict(deque)
        for index in range(old_from, old_to):
            by_text[old[index]].append(ends[index])
        for index in range(new_from, new_to):
            if waiting := by_text.get(new[index]):
                kept[index] = waiting.popleft()
            elif old_to - old_from == new_to - new_from:
                kept[index] = ends[old_from + index - new_from]
    return kept


def _common_start(old: list[str], new: list[str]) -> int:
    differing = (index for index, (a, b) in enumerate(zip(old, new, strict=False)) if a != b)
    return next(differing, min(len(old), len(new)))
