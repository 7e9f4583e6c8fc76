"""The desktop's languages."""

import os
import re
import sys


def languages() -> list[str]:
    """Such as `tr_TR` or `zh-Hans-CN`, the most wanted first."""
    named = _bare(next(filter(None, map(os.environ.get, ("LC_ALL", "LC_MESSAGES", "LANG"))), ""))
    if not named and sys.platform == "darwin":
        from thenq.system.desktop import mac_preferences

        # An app that the Finder starts has none of those variables.
        wanted = mac_preferences.read(".GlobalPreferences").get("AppleLanguages", [])
    elif named in ("", "C", "POSIX"):
        # As in gettext, LANGUAGE counts only once a locale is set.
        wanted = []
    else:
        wanted = [*map(_bare, os.environ.get("LANGUAGE", "").split(":")), named]
    return [each for each in wanted if re.fullmatch(r"[A-Za-z0-9_-]{1,35}", each)]


def _bare(name: str) -> str:
    """Without the encoding and the modifier of `de_DE.UTF-8@euro`."""
    return re.split("[.@]", name)[0]
