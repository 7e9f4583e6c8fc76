"""Which tags are releases, and which address of a repository may be shown and kept."""

import contextlib
import re
from collections.abc import Iterable
from urllib.parse import urlsplit

from packaging.version import InvalidVersion, Version

# A tag is text from outside. Only one of this shape ever reaches a command, a menu or the terminal.
_TAG = re.compile(r"v?[0-9]{1,8}\.[0-9][0-9a-z.-]{0,30}")
_SHORT_SSH = re.compile(r"(?:(?P<user>[\w.-]+)@)?(?P<host>\w[\w.-]*):(?![:]|//)(?P<path>[^@]+)")
_SCHEMES = ("https", "http", "ssh", "git", "file")
_USER_INFO = re.compile(r"(?<=://)[^/\s]+@")


def version_of(tag: str) -> Version | None:
    with contextlib.suppress(InvalidVersion):
        return Version(tag) if _TAG.fullmatch(tag) else None
    return None


def by_version(tags: Iterable[str]) -> dict[Version, str]:
    return {version: tag for tag in sorted(tags) if (version := version_of(tag))}


def latest(releases: Iterable[Version]) -> Version | None:
    """A pre-release is installed only by name."""
    return max((each for each in releases if not each.is_prerelease), default=None)


def public_url(address: str) -> str | None:
    """As a URL that both git and pip take, without credentials. None if it cannot be one."""
    if short := _SHORT_SSH.fullmatch(address):
        user, path = short["user"], short["path"]
        # A relative path starts at the user's home, but the forges, whose user is `git`, have none.
        start = "" if path.startswith("/") else "/" if user == "git" or path.startswith("~") else "/~/"
        address = f"ssh://{user + '@' if user else ''}{short['host']}{start}{path}"
    try:
        parts = urlsplit(address.removeprefix("git+"))
        # This raises for a password with a slash in it, whose start would be taken for the port.
        _ = parts.port
    except ValueError:
        return None
    if parts.scheme not in _SCHEMES or not parts.path or not address.isprintable():
        return None
    # Over HTTP, a token often stands as the user's name.
    login = f"{parts.username}@" if parts.scheme == "ssh" and parts.username else ""
    return f"{parts.scheme}://{login}{parts.netloc.rpartition('@')[2]}{parts.path.replace(' ', '%20')}"


def without_credentials(text: str) -> str:
    return _USER_INFO.sub("", text)
