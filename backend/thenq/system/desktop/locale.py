"""The desktop's languages."""

import os
import re
import sys
from functools import cache
from pathlib import Path


def languages() -> list[str]:
    """Such as `tr_TR` or `zh-Hans-CN`, the most wanted first."""
    named = _bare(next(filter(None, map(os.environ.get, ("LC_ALL", "LC_MESSAGES", "LANG"))), ""))
    if not named and sys.platform == "darwin":
        # An app that the Finder starts has none of those variables.
        wanted = _preferred(Path.home())
    elif named in ("", "C", "POSIX"):
        # As in gettext, LANGUAGE counts only once a locale is set.
        wanted = []
    else:
        wanted = [*map(_bare, os.environ.get("LANGUAGE", "").split(":")), named]
    return [each for each in wanted if re.fullmatch(r"[A-Za-z0-9_-]{1,35}", each)]


def _bare(name: str) -> str:
    """Without the encoding and the modifier of `de_DE.UTF-8@euro`."""
    return re.split("[.@]", name)[0]


@cache
def _preferred(home: Path) -> list[str]:
    from thenq.system.desktop import mac_preferences

    return list(mac_preferences.read(home, ".GlobalPreferences").get("AppleLanguages", []))
