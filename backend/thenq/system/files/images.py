"""The images that a note names."""

import os

from thenq.core.text import is_image_line, unquoted
from thenq.system import paths


def is_named_by(line: str) -> bool:
    """A path with no file behind it is only text, unless it was an image that the user gave to thenq."""
    if not is_image_line(line):
        return False
    path = os.path.expanduser(unquoted(line))  # noqa: PTH111 (pathlib raises for a name that is too long)
    return os.path.isfile(path) or path.startswith(f"{paths.data_dir()}/images/")  # noqa: PTH113
