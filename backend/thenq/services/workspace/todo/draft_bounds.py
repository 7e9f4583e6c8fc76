"""Where a draft ends. A heading below it may begin the next part of the file, or belong to the draft."""

from thenq.core.workspace import todo
from thenq.core.workspace.todo import Section
from thenq.services.app import App
from thenq.services.workspace.todo.todo_file import TodoFile


def doubtful(app: App, file: TodoFile, section: Section) -> str | None:
    """The heading that ends the section, unless it is known to be no part of the draft."""
    if section.wait is None or (heading := todo.closing_heading(file.text, section)) is None:
        return None
    # Of two that read the same, the first was typed since.
    is_alone = all(line.rstrip() != heading for line in todo.lines_of(file.text)[section.end + 1 :])
    return None if is_alone and heading in app.todo_links.draft_ends(file.root) else heading


def accept(app: App, file: TodoFile, section: Section) -> None:
    if (heading := todo.closing_heading(file.text, section)) is not None:
        app.todo_links.save_draft_ends(file.root, {heading, *app.todo_links.draft_ends(file.root)})


def forget_gone(app: App, file: TodoFile) -> None:
    """The same words may come back in a draft."""
    if known := app.todo_links.draft_ends(file.root):
        app.todo_links.save_draft_ends(file.root, known.intersection(map(str.rstrip, todo.lines_of(file.text))))
