"""Session colours."""

import zlib
from collections.abc import Iterable

PALETTE = ("#5b8def", "#3fa66b", "#d9822b", "#a371f7", "#2aa5b5", "#e0609a", "#b39b1c", "#e5604d")


def free_color(seed: str, taken: Iterable[str]) -> str:
    """The seed's own palette colour, or the next one that is used least."""
    start, used = zlib.crc32(seed.encode()) % len(PALETTE), list(taken)
    return min(PALETTE[start:] + PALETTE[:start], key=used.count)
