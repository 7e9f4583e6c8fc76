"""Session colours."""

import colorsys
import itertools
import re
import zlib
from collections.abc import Iterable
from typing import Literal

ColorSource = Literal["settings", "agent", "theme", "palette"]
PALETTE = ("#5b8def", "#3fa66b", "#d9822b", "#a371f7", "#2aa5b5", "#e0609a", "#b39b1c", "#e5604d")
CHOICES = dict(zip(("blue", "green", "orange", "purple", "cyan", "pink", "yellow", "red"), PALETTE, strict=True))
NAMED = CHOICES | {
    "magenta": "#c95bd0",
    "teal": "#2a9d8f",
    "gray": "#8a8f98",
    "white": "#e6e6e6",
    "black": "#3b3f46",
}
_ANSI = ("black", "red", "green", "yellow", "blue", "magenta", "cyan", "white")
_GOLDEN_RATIO = 0.618034


def free_color(seed: str, taken: Iterable[str]) -> str:
    """The seed's own palette colour, or the next one that is free. Past the palette, hues far from each other."""
    start, used = zlib.crc32(seed.encode(errors="replace")) % len(PALETTE), set(taken)
    hues = (colorsys.hls_to_rgb(step * _GOLDEN_RATIO % 1, 0.42 + step % 3 / 12, 0.55) for step in itertools.count())
    more = (_hex(round(part * 255) for part in hue) for hue in hues)
    return next(color for color in itertools.chain(PALETTE[start:], PALETTE[:start], more) if color not in used)


def parse(text: str | None) -> str | None:
    """`#rrggbb` for a name, `#rgb`, `#rrggbb`, `rgb(r,g,b)`, `ansi256(n)` or `ansi:name`."""
    text = (text or "").lower().replace(" ", "")
    if re.fullmatch(r"#([0-9a-f]{3}){1,2}", text):
        return text if len(text) == 7 else "#" + "".join(digit * 2 for digit in text[1:])
    if match := re.fullmatch(r"rgb\((\d{1,3}),(\d{1,3}),(\d{1,3})\)", text):
        return _hex(map(int, match.groups()))
    if match := re.fullmatch(r"ansi256\((\d{1,3})\)", text):
        return _of_256(int(match[1]))
    return NAMED.get(text.removeprefix("ansi:").removesuffix("bright").replace("grey", "gray"))


def _of_256(index: int) -> str | None:
    if index < 16:
        return NAMED[_ANSI[index % 8]]
    if index < 232:
        return _hex(level and 55 + 40 * level for level in ((index - 16) // step % 6 for step in (36, 6, 1)))
    return _hex([8 + 10 * (index - 232)] * 3) if index < 256 else None


def _hex(parts: Iterable[int]) -> str:
    return "#" + "".join(f"{min(part, 255):02x}" for part in parts)
