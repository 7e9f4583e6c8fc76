"""Commands that start sessions, and bring them back."""

import os
import sys
import time
from typing import Any

import click

from thenq.cli import client, machines, terminal
from thenq.cli.command import FreeText, Group, text_from
from thenq.cli.output import emit, table, warn
from thenq.cli.store import note_beside, open_app, session_id_of
from thenq.core.errors import ThenqError, words_of
from thenq.core.ids import SessionId
from thenq.services.app import App
from thenq.services.notes import authors
from thenq.services.projects.project_views import Conversation
from thenq.services.remotes import command_runs

commands = Group()
# Hooks and a container's build come before the answer.
_START_SECONDS = 3600
# An agent that cannot start usually says so within this long.
_WATCH_SECONDS = 5


@commands.command(cls=FreeText)
@click.argument("directory", metavar="[DIR]", default=".")
@click.option("--preset", metavar="P", help="How to start the agent. Each installed agent is a preset too.")
@click.option("--branch", metavar="B", help="Work in a new worktree, on this branch.")
@click.option("--base", metavar="REF", help="Where a new branch begins.")
@click.option("--copy-conversations/--no-copy-conversations", default=None, help="Copy them to the new worktree.")
@click.option("--note", metavar="TEXT", help="The first note, sent once the agent is ready. `-` reads standard input.")
@click.option("--idea", metavar="ID", help="Take the first note from the ideabox.")
@click.option("--name", metavar="NAME", help="What its tab is called.")
@click.option("--auto/--no-auto", default=None, help="Switch Auto on or off for its folder.")
@click.option("--resume", metavar="ID", help="Go on with a past conversation: see `thenq conversations`.")
def new(
    app: App, directory: str, note: str | None, idea: str | None, resume: str | None, as_json: bool, **options: Any
) -> None:
    """Start an agent in tmux, without attaching, and print its session's id."""
    idea = note_beside(app, idea, None)
    wish = {"path": _absolute(directory), "note": idea, "conversation": resume, "environment": caller_environment()}
    text = None if note is None else text_from([note])
    client.ensure_running()
    started = client.post("/api/sessions", {**wish, **options, "text": text}, timeout=_START_SECONDS)
    authors.sign(app, None if text is None else started["note"])
    emit(started, as_json, lambda: [started["session"]])
    _watch_start(app, [started], seconds=_WATCH_SECONDS)


@commands.command()
@click.argument("directory", metavar="[DIR]", default=".")
def conversations(app: App, directory: str, as_json: bool) -> None:
    """List a directory's past conversations, newest first. A project's include those of its worktrees."""
    from thenq.services.projects.launch import past_conversations

    found = past_conversations.listed(app, _absolute(directory))
    rows = (
        (each.id, each.modified_at[:16].replace("T", " "), "open" if each.session else "", _titled(each))
        for each in found
    )
    emit(found, as_json, lambda: table(rows))


@commands.command()
@click.argument("directory", metavar="[DIR]", default=".")
def presets(app: App, directory: str, as_json: bool) -> None:
    """List the presets that hold in a directory. The default has a star."""
    from thenq.services.projects import known_projects, launchpad
    from thenq.services.sessions import project_settings

    path = known_projects.existing_directory(directory)
    pad = launchpad.of(app, path)
    rows = (("*" if each.name == pad.default_preset else "", each.name, each.command) for each in pad.presets)
    emit(pad.presets, as_json, lambda: table(rows))
    warn(*project_settings.of(app, path).warnings)


@commands.command("restore-sessions")
@click.argument("targets", metavar="[T]...", nargs=-1)
@click.option("--yes", "-y", is_flag=True, help="Restore without asking.")
@click.option("--decline", is_flag=True, help="Do not offer them again. Their tabs and notes stay.")
@click.option("--disable/--enable", "disable", default=None, help="Never offer the sessions T, or offer them again.")
def restore_sessions(targets: tuple[str, ...], yes: bool, decline: bool, disable: bool | None, as_json: bool) -> None:
    """Bring back the sessions that were lost in a crash or a reboot, or the ended sessions T.

    Without --yes or T it lists them, and asks if it is run in a terminal. `NAME:` stands for those of a remote.
    """
    if yes + decline + (disable is not None) > 1 or (disable is not None and not targets):
        raise click.UsageError("Give one of --yes, --decline, and --disable or --enable with a session.")
    app = open_app()
    client.ensure_running()
    ids = [session_id_of(app, target) for target in targets] or None
    if not targets and not terminal.is_elsewhere():
        lost = (each.name for each in machines.mirror(app).machines if each.restorable)
        warn(*(f"{name} has sessions to restore. To see them: thenq restore-sessions {name}:" for name in lost))
    if disable is not None:
        for session_id in ids or ():
            client.post(f"/api/sessions/{session_id}/disable", {"on": disable})
    elif decline:
        client.post("/api/restore/decline", {"sessions": ids})
    elif yes or ids or (ids := _ask_to_restore(app, as_json)):
        started = client.post(
            "/api/restore", {"sessions": ids, "environment": caller_environment()}, timeout=_START_SECONDS
        )
        emit(started, as_json, lambda: [each["session"] for each in started])
        if not started:
            warn("There is no session to restore.")
        _watch_start(app, started, seconds=0)


def _ask_to_restore(app: App, as_json: bool) -> list[SessionId]:
    from thenq.services.projects.launch import session_restore

    client.refresh()
    offered = session_restore.restorable(app)
    rows = (
        (one.session, one.label, one.agent_name, f"notes: {one.notes}", one.cwd, "" if one.resumes else "starts afresh")
        for one in offered
    )
    if (
        offered
        and not as_json
        and terminal.is_elsewhere()
        and terminal.confirm("Restore them?", "\n".join(table(rows)))
    ):
        return [each.session for each in offered]
    emit(offered, as_json, lambda: table(rows))
    if not offered:
        warn("There is no session to restore.")
    elif as_json or not sys.stdin.isatty():
        warn("Add --yes to restore them, or --decline to stop offering them.")
    elif click.confirm("Restore them?", default=True, err=True):
        return [each.session for each in offered]
    else:
        client.post("/api/restore/decline", {"sessions": [each.session for each in offered]})
    return []


def _watch_start(app: App, started: list[dict[str, Any]], *, seconds: float) -> None:
    """Waits up to that long, to report an agent that fails at once or opens a dialog."""
    from thenq.services.sessions import naming, resume_check

    deadline, failures = time.monotonic() + seconds, []
    for each in started:
        warn(*(warning for warning in each["warnings"] if warning != each.get("failure")))
        while (session := app.sessions.get(each["session"])).starting and session.turn.status != "waiting":
            if time.monotonic() > deadline:
                break
            time.sleep(0.05)
        if session.exit.start_failure is not None:
            kept = " Its notes are kept in its tab." if app.notes.open(session.id) else ""
            failures.append(
                f"The session {naming.label(app, session)} did not start.{kept} {session.exit.start_failure}"
            )
        elif failure := each.get("failure") or resume_check.failure_of(session):
            failures.append(failure)
        elif session.turn.status == "waiting" and session.place.pane is not None:
            name = (session.place.pane_address or "").partition(":")[0]
            warn(f"{session.agent_name} has opened a dialog. To answer it: tmux attach -t {name}")
        elif each.get("starting"):
            warn(
                f"The session {naming.label(app, session)} is still starting. `thenq sessions` will show how that went."
            )
    if failures:
        raise ThenqError(words_of("\n".join(failures)))


def _titled(conversation: Conversation) -> str:
    return f"{conversation.title} [{conversation.branch}]" if conversation.branch else conversation.title


def _absolute(directory: str) -> str:
    return os.path.abspath(os.path.expanduser(directory))  # noqa: PTH100, PTH111 (pathlib raises for an unknown user)


def caller_environment() -> dict[str, str]:
    """JSON cannot carry a variable that is not UTF-8. What says who has called is for this command alone."""
    return {
        key: value
        for key, value in os.environ.items()
        if (key + value).encode(errors="replace").decode() == key + value and key not in command_runs.VARIABLES
    }
