"""Finding the session that a user means."""

from collections.abc import Callable, Mapping, Sequence

from thenq.core.errors import NotFoundError, ThenqError
from thenq.core.session import Session


def resolve(target: str, directory: str | None, sessions: Sequence[Session], labels: Mapping[str, str]) -> Session:
    """`directory` is the target as a real path, if it is a directory. A live session beats a closed one."""
    wanted = target.casefold()
    rules: list[Callable[[Session], bool]] = [
        lambda session: session.id == target,
        lambda session: session.pane is not None and session.pane.id == target and not session.ended,
        lambda session: labels[session.id].casefold() == wanted,
        lambda session: session.cwd == directory,
        lambda session: session.id.startswith(target) or labels[session.id].casefold().startswith(wanted),
    ]
    for rule in rules if target else ():
        matches = list(filter(rule, sessions))
        matches = [session for session in matches if not session.ended] or matches
        if len(matches) == 1:
            return matches[0]
        if matches:
            raise ThenqError(f"The target {target!r} is ambiguous. It could be:{listing(matches, labels)}")
    raise NotFoundError(f"No session matches {target!r}. The targets are:\n  ideabox{listing(sessions, labels)}")


def listing(sessions: Sequence[Session], labels: Mapping[str, str]) -> str:
    return "".join(f"\n  {session.id}  {labels[session.id]}  {session.cwd}" for session in sessions)
