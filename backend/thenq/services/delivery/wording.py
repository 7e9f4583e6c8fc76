"""The text that goes to the agent for a note."""

from thenq.agents.base import Agent
from thenq.core.note import Note, Route
from thenq.core.text import printable
from thenq.services.app import App
from thenq.system import files, paths


def on_the_wire(app: App, agent: Agent, note: Note, route: Route) -> str:
    text = printable(note.text)
    if note.command:
        return text.strip()
    settings = app.settings
    if len(text) > settings.inline_max_chars:
        path = paths.folder("drops") / f"{note.id}.md"
        files.write_whole(path, note.text.encode())
        text = settings.file_ref_template.replace("{path}", str(path))
    text = printable(settings.send_prefix + text) if note.answers is None else text
    if route == "inbox":
        return agent.for_inbox(text, f"{note.id}.{note.attempts + 1}")
    return agent.defuse(text) if route == "tmux" else text
