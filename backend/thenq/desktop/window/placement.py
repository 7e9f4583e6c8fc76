"""Where a window goes."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import msgspec

from thenq.core.malformed import MALFORMED
from thenq.system import files


class Box(NamedTuple):
    x: int
    y: int
    width: int
    height: int


def fitted(box: Box, screens: Sequence[Box]) -> Box:
    """Wholly on the screen that has most of it. The one that it was left on may be gone, or smaller."""
    screen = max(screens, key=lambda each: _shared_area(box, each), default=box)
    width, height = min(max(box.width, 1), screen.width), min(max(box.height, 1), screen.height)
    x = min(max(box.x, screen.x), screen.x + screen.width - width)
    y = min(max(box.y, screen.y), screen.y + screen.height - height)
    return Box(x, y, width, height)


def is_in_sight(box: Box, screens: Sequence[Box]) -> bool:
    return any(_shared_area(box, screen) for screen in screens)


def at_eye_level(box: Box, screen: Box) -> Box:
    x, y = screen.x + (screen.width - box.width) // 2, screen.y + (screen.height - box.height) // 3
    return fitted(box._replace(x=x, y=y), [screen])


def load(file: Path) -> Box | None:
    try:
        return msgspec.json.decode(files.read(file), type=Box)
    except (OSError, *MALFORMED):
        return None


def save(file: Path, box: Box) -> None:
    files.write_whole(file, msgspec.json.encode(box))


def _shared_area(one: Box, other: Box) -> int:
    width = min(one.x + one.width, other.x + other.width) - max(one.x, other.x)
    height = min(one.y + one.height, other.y + other.height) - max(one.y, other.y)
    return max(width, 0) * max(height, 0)
