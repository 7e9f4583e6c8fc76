"""A machine as the user has added it."""

import re

from msgspec import Struct

from thenq.core import machines
from thenq.core.errors import ThenqError

MAX_REMOTES = 50
_MAX_CHARS = 1000


class Remote(Struct, frozen=True, forbid_unknown_fields=True):
    name: str
    # Whatever ssh takes: a host, user@host, a name from its config, or an ssh:// address.
    target: str
    # thenq's path there. None: it is looked for.
    command: str | None = None


def checked(given: Remote) -> Remote:
    """As it is stored, or an error that says why it cannot be."""
    name, target, command = given.name.strip().lower(), given.target.strip(), (given.command or "").strip()
    if not re.fullmatch(machines.NAME, name) or name in machines.RESERVED:
        raise ThenqError(
            "{name!r} cannot be a machine's name. Use up to 32 letters, digits, dots, hyphens and underscores, "
            "and not plan, pool or ideabox.",
            name=given.name[:60],
        )
    # ssh would take a leading hyphen for an option, and a ProxyCommand may pass the name to a shell.
    if not re.fullmatch(r"[\w\[][\w@.:/%+=\[\]-]*", target) or len(target) > _MAX_CHARS:
        raise ThenqError(
            "{target!r} is not an SSH target. Give a host, user@host or ssh://user@host:port, and put any options "
            "into ~/.ssh/config.",
            target=given.target[:100],
        )
    if port := re.fullmatch(r"[^:/]+:\d+", target):
        target = f"ssh://{port[0]}"
    if not command.isprintable() or len(command) > _MAX_CHARS:
        raise ThenqError("The path of thenq is one line of up to 1,000 characters. Give one, or leave it out.")
    return Remote(name, target, command or None)
