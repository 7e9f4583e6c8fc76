"""A folder with a TODO.md and a session, served by the services in the test's own process."""

import contextlib

from thenq.agents import registry
from thenq.services.app import App
from thenq.services.sessions import tabs
from thenq.services.workspace import code_files
from thenq.services.workspace.todo import drafts, editor_saves, todo_launch, todo_sync

HEAD = "# Claude\n## api\n> uuid=one\n"


class Project:
    def __init__(self, root):
        root.mkdir()
        self.app, self.root, self.path = App(), root, root / "TODO.md"
        self.id = self.session("one")

    def session(self, conversation):
        tab = tabs.blank_tab(self.app, registry.DEFAULT, str(self.root))
        return self.app.sessions.save(tab.with_conversation(id=conversation)).id

    def change(self, old, new, *, by_user=False):
        before = self.path.read_text()
        assert old in before
        if by_user:
            session = self.app.sessions.get(self.id)
            version = code_files.read(self.app, session, "TODO.md").version
            editor_saves.save(self.app, session, "TODO.md", before.replace(old, new), version)
        else:
            self.path.write_text(before.replace(old, new))

    def send(self, draft=None):
        if draft is not None:
            self.path.write_text(f"{HEAD}### WAIT\n{draft}\n")
        return drafts.send(self.app, self.id)

    def synced(self):
        todo_sync.sync(self.app, self.id)
        return self.path.read_text()

    def notes(self):
        return [(note.text, note.status) for note in self.app.notes.open()]

    def unconfirmed(self):
        return drafts.view(self.app, self.id).unconfirmed

    def flags(self):
        return todo_launch.permission_arguments(self.app, self.app.sessions.get(self.id), registry.DEFAULT, [])


@contextlib.contextmanager
def opened(world, monkeypatch):
    for name, value in world.env.items():
        monkeypatch.setenv(name, value)
    made = Project(world.home / "api")
    yield made
    made.app.database.close()
