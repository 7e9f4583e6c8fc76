"""The text that goes to the agent for a note."""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from thenq.agents import registry
from thenq.agents.base import Agent
from thenq.core.note import Note, Route
from thenq.core.session import Session
from thenq.core.text import printable
from thenq.services.app import App
from thenq.system import files, images, paths

# An agent attaches only the beginning of a larger file.
_PART_BYTES = 20_000
_PART_LINES = 1900


class Wire(NamedTuple):
    text: str
    # The files that the text has the agent attach.
    attached: tuple[str, ...] = ()


def on_the_wire(app: App, session: Session, note: Note, route: Route) -> Wire:
    agent, settings, wire = registry.of(session), app.settings, Wire(printable(note.text))
    if note.command:
        return Wire(wire.text.strip())
    if _goes_as_file(app, session, note, route):
        files.write_whole(_file_of(note), note.text.encode())
        reference = settings.file_ref_template.replace("{path}", str(_file_of(note)))
        attached = _write_parts(note) if _can_attach(session, note, route) else []
        named = [line.strip() for line in wire.text.split("\n") if route == "tmux" and images.is_named_by(line)]
        lines = [reference, *_mentions(agent, attached), *(["Its images, in order:", *named] if named else [])]
        wire = Wire("\n".join(lines), tuple(map(str, attached)))
    text = printable(settings.send_prefix + wire.text) if note.answers is None else wire.text
    if route == "inbox":
        return Wire(agent.for_inbox(text, f"{note.id}.{note.attempts + 1}"))
    return Wire(agent.defuse(text) if route == "tmux" else text, wire.attached)


def outline(app: App, session: Session, note: Note) -> str:
    """Text that needs as much room in an input box as the note will. It writes no file."""
    if not note.command and _goes_as_file(app, session, note, "tmux"):
        return f"{app.settings.file_ref_template}\n{_file_of(note)}"
    return app.settings.send_prefix + note.text


def _goes_as_file(app: App, session: Session, note: Note, route: Route) -> bool:
    agent, text = registry.of(session), printable(note.text)
    too_long = len(text) > (app.settings.inline_max_chars or agent.max_chars(route))
    return too_long or (_can_attach(session, note, route) and agent.rewrites(text))


def _can_attach(session: Session, note: Note, route: Route) -> bool:
    """A file of ours is out of reach in a container."""
    return route == "tmux" and not session.wrapped and registry.of(session).mention(_file_of(note)) is not None


def _file_of(note: Note) -> Path:
    """Each attempt has its own, since an agent does not attach a file twice."""
    return paths.folder("drops") / (f"{note.id}.{note.attempts + 1}.md" if note.attempts else f"{note.id}.md")


def _write_parts(note: Note) -> list[Path]:
    whole, parts = _file_of(note), list(_parts(note.text))
    if len(parts) == 1:
        return [whole]
    places = [whole.with_suffix(f".part{number}.md") for number in range(1, len(parts) + 1)]
    for place, part in zip(places, parts, strict=True):
        files.write_whole(place, part.encode())
    return places


def _parts(text: str) -> Iterator[str]:
    """Cut at the end of a line, if one is in reach."""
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
