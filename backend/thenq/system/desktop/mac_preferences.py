"""The user's preferences on macOS, from their files."""

import plistlib
from pathlib import Path
from typing import Any
from xml.parsers.expat import ExpatError


def read(domain: str) -> dict[str, Any]:
    """Empty if they are missing or damaged."""
    try:
        return dict(plistlib.loads((Path.home() / f"Library/Preferences/{domain}.plist").read_bytes()))
    except (OSError, ValueError, TypeError, ExpatError):
        return {}
