"""The text that goes to the agent for a note."""

import shutil
import zlib
from collections.abc import Iterator
from pathlib import Path

from thenq.agents.base import Agent
from thenq.core.notes.attempt import RouteName
from thenq.core.notes.note import Note
from thenq.core.sessions.session import Session
from thenq.core.text import printable, quoted_path, unquoted
from thenq.services.app import App
from thenq.system import files, paths
from thenq.system.files import images

# An agent attaches only the beginning of a larger file.
_PART_BYTES = 20_000
_PART_LINES = 1900


def for_route(app: App, session: Session, note: Note, route: RouteName) -> tuple[str, tuple[str, ...]]:
    """The text that goes out, and the files that it has the agent attach."""
    agent, settings, text = app.agents.of(session), app.settings, printable(note.prompt)
    if note.goes_as_command:
        return text.strip(), ()
    if route == "tmux" and agent.attaches_images:
        text = "\n".join(map(_with_image_quoted, text.split("\n")))
    elif route == "tmux" and (folder := _own_folder(app, session)):
        text = "\n".join(_with_image_copied(folder, line) for line in text.split("\n"))
    attached: list[Path] = []
    if _goes_as_file(app, session, note, route):
        file = _file_of(app, session, note, route)
        file.parent.mkdir(parents=True, exist_ok=True)
        files.write_whole(file, note.prompt.encode())
        reference = settings.file_ref_template.replace("{path}", str(file))
        attached = _write_parts(file, note) if _attaches_now(app, session, note, route) else []
        named = [line.strip() for line in text.split("\n") if route == "tmux" and images.is_named_by(line)]
        lines = [reference, *_mentions(agent, attached), *(["Its images, in order:", *named] if named else [])]
        text = "\n".join(lines)
    if note.answers is None and note.retry is None:
        text = printable(settings.send_prefix + text)
    if route == "inbox":
        return agent.for_inbox(text, f"{note.id}.{note.attempts + 1}"), ()
    return agent.defuse(text) if route == "tmux" else text, tuple(map(str, attached))


def same_size_as(app: App, session: Session, note: Note) -> str:
    """Text that needs as much room in an input box as the note will. It writes no file."""
    if not note.goes_as_command and _goes_as_file(app, session, note, "tmux"):
        return f"{app.settings.file_ref_template}\n{_file_of(app, session, note, 'tmux')}"
    return app.settings.send_prefix + note.prompt


def _goes_as_file(app: App, session: Session, note: Note, route: RouteName) -> bool:
    agent, text = app.agents.of(session), printable(note.prompt)
    too_long = len(text) > (app.settings.inline_max_chars or agent.max_chars(route))
    if too_long or route != "tmux" or not agent.rewrites(text):
        return too_long
    return _can_attach(app, session, note, route) or _own_folder(app, session) is not None


def _can_attach(app: App, session: Session, note: Note, route: RouteName) -> bool:
    """An agent in a container cannot reach thenq's files."""
    is_in_reach = route == "tmux" and not session.place.wrapped
    return is_in_reach and app.agents.of(session).mention(paths.folder("drops") / _file_name(note)) is not None


def _attaches_now(app: App, session: Session, note: Note, route: RouteName) -> bool:
    """An agent attaches nothing to what it is told in the middle of a turn."""
    return _can_attach(app, session, note, route) and not session.working


def _own_folder(app: App, session: Session) -> Path | None:
    return None if session.place.wrapped else app.agents.of(session).own_folder(session)


def _with_image_copied(folder: Path, line: str) -> str:
    """The line, with the image that it names copied into the folder."""
    if not images.is_named_by(line) or not (source := Path(unquoted(line)).expanduser()).is_file():
        return line
    copy = folder / f"{zlib.crc32(bytes(source)):08x}-{source.name}"
    folder.mkdir(exist_ok=True)
    return quoted_path(str(shutil.copyfile(source, copy)))


def _file_of(app: App, session: Session, note: Note, route: RouteName) -> Path:
    """A file that the agent has to open itself goes into its own folder, where that needs no approval."""
    own = None if _attaches_now(app, session, note, route) else _own_folder(app, session)
    return (own or paths.folder("drops")) / _file_name(note)


def _file_name(note: Note) -> str:
    """Each attempt has its own, since an agent does not attach a file twice."""
    return f"{note.id}.{note.attempts + 1}.md" if note.attempts else f"{note.id}.md"


def _write_parts(whole: Path, note: Note) -> list[Path]:
    parts = list(_parts(note.prompt))
    if len(parts) == 1:
        return [whole]
    places = [whole.with_suffix(f".part{number}.md") for number in range(1, len(parts) + 1)]
    for place, part in zip(places, parts, strict=True):
        files.write_whole(place, part.encode())
    return places


def _parts(text: str) -> Iterator[str]:
    """Each part ends at a line break, if it has one."""
    while text:
        part = text[:_PART_BYTES].encode()[:_PART_BYTES].decode(errors="ignore")
        if part != text or part.count("\n") >= _PART_LINES:
            part = "".join(f"{line}\n" for line in part.split("\n")[:-1][:_PART_LINES]) or part
        yield part
        text = text[len(part) :]


def _mentions(agent: Agent, attached: list[Path]) -> list[str]:
    if not attached:
        return []
    in_parts = f", in {len(attached)} parts" if len(attached) > 1 else ""
    return [f"It is attached in full{in_parts}, so you need not open it:", *filter(None, map(agent.mention, attached))]


def _with_image_quoted(line: str) -> str:
    """Some agents attach a path with a space only if it is in quotes."""
    path = line.strip()
    return quoted_path(path) if " " in path and images.is_named_by(line) and unquoted(line) == path else line
