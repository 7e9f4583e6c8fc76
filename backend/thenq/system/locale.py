"""The desktop's language."""

import os
import plistlib
import sys
from pathlib import Path


def language() -> str:
    """Such as `tr_TR` or `zh-Hans`."""
    named = next(filter(None, map(os.environ.get, ("LC_ALL", "LC_MESSAGES", "LANG"))), "").partition(".")[0]
    preferences = Path.home() / "Library/Preferences/.GlobalPreferences.plist"
    # An app that the Finder starts has none of those variables.
    if not named and sys.platform == "darwin" and preferences.exists():
        named = next(iter(plistlib.loads(preferences.read_bytes()).get("AppleLanguages", [])), "")
    return named if named.replace("_", "").replace("-", "").isalnum() else "en"
