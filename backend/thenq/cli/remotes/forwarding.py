"""A command that names a remote's session, folder, note or plan is run by that machine's own `thenq`."""

import posixpath
import re
import shlex
import sys
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import click
import msgspec

from thenq.cli import client, machines
from thenq.cli.command import given_places, text_from
from thenq.cli.output import warn
from thenq.cli.store import machine_in, note_beside, session_id_of
from thenq.core.errors import NotFoundError, ThenqError
from thenq.core.ids import IDEABOX, NoteId
from thenq.core.machines import bare, machine_of, on_machine
from thenq.core.text import one_line, printable
from thenq.services.app import App
from thenq.services.notes import authors
from thenq.services.remotes.command_runs import ASKS, SECONDS, Call, Ran

# These read the mirror, ask several machines, may open something on this screen, or concern this machine alone.
_RUN_HERE = ("list", "get", "log", "results", "quick", "go-on", "wait", "plan show", "import ccdo", "remote attach")
# Each line that these print is an id or a folder.
_PRINT_NAMES = ("new", "restore-sessions", "worktree add")
_PRINT_HINTS = ("worktree merge", "config check", "trust")
# By command: the parameter that holds a note's text.
_TEXTS = {"edit": "text", "reply": "text", "new": "note"}
_FOLDER_IN_HINT = re.compile(
    r"(\bthenq (?:trust|plan run|worktree merge)(?: --[a-z-]+)* |^(?:Trusted|Nothing) in )(?='?/)"
)
_TMUX_IN_HINT = re.compile(r"(?<=: )(?=tmux attach -t [\w.-]+$)", re.MULTILINE)


def run_if_remote(app: App, context: click.Context) -> None:
    """Exits with the remote's status. It returns only if the command is for this machine."""
    command = context.command_path.partition(" ")[2]
    if command in _RUN_HERE:
        return
    values = dict(context.params)
    if (machine := _locate(app, command, context, values)) is None:
        context.params.update({name: values[name] for name in ("note_id",) if name in values})
        return
    call = Call(command=command, arguments=[], is_shown=sys.stdout.isatty())
    idea = _idea_here(app, values.pop("idea")) if values.get("idea") and _is_here(app, values["idea"]) else None
    _read_here(app, machine, call, values)
    call.arguments = list(_arguments(context, values))
    machines.connect(machine)
    call.by_agent = _is_called_by_agent(app)
    call.agreed = [] if sys.stdin.isatty() else None
    as_json = bool(values.get("as_json"))
    while (ran := _run(machine, call, as_json=as_json)).status == ASKS and call.agreed is not None:
        call.agreed.append(_ask(app, machine, ran))
    if ran.status == ASKS:
        # Nobody is there to be asked, and its question is no output.
        ran.output = b""
    output = _output(app, machine, command, ran, as_json=as_json)
    click.echo(output, nl=False)
    click.echo(_errors(app, machine, ran), nl=False, err=True)
    if idea is not None and ran.status == 0:
        _send_idea(app, idea, msgspec.json.decode(output)["session"] if as_json else str(output).strip())
    context.exit(1 if ran.status == ASKS else ran.status)


def _run(machine: str, call: Call, *, as_json: bool) -> Ran:
    try:
        answer = client.post(f"/remotes/{machine}/command", {"call": call, "as_json": as_json}, timeout=SECONDS + 10)
    except KeyboardInterrupt:
        warn(f"the command goes on to its end on {machine}.")
        raise
    return msgspec.convert(answer, Ran)


def _locate(app: App, command: str, context: click.Context, values: dict[str, Any]) -> str | None:
    """The remote that the command is for. The values are changed to what they are called there."""
    found: dict[str, str | None] = {}
    for name, kind in given_places(context).items():
        given = values[name]
        if command == "todo confirm" and kind == "ID":
            continue
        if command == "move" and kind == "T" and (given == IDEABOX or not any(found.values())):
            # A note that is here is moved by this machine, wherever to. A remote's goes to its own ideabox.
            continue
        words = given if isinstance(given, tuple) else (given,)
        placed = [(str(word), *_place(app, command, kind, word)) for word in words]
        # A branch, and a plan's file, are looked for where -C says.
        found |= {word: machine for word, machine, _ in placed if machine or kind not in ("WORKTREE", "FILE")}
        if any(machine for _, machine, _ in placed) or kind in ("ID", "NOTE"):
            there = [rest for *_, rest in placed]
            values[name] = tuple(filter(None, there)) if isinstance(given, tuple) else there[0]
    if len(set(found.values())) > 1:
        places = ", and ".join(f"{word} is on {machine or 'this machine'}" for word, machine in found.items())
        advice = "A note stays on its machine: add a new one." if command == "move" else "Name one machine at a time."
        raise ThenqError("{places}. {advice}", places=places, advice=advice)
    return next(iter(found.values()), None)


def _place(app: App, command: str, kind: str, word: str | Path) -> tuple[str | None, str]:
    if kind in ("ID", "NOTE"):
        return machines.owner_of(app, str(word))
    machine, rest = machine_in(app, word) if isinstance(word, str) else (None, str(word))
    if machine and kind == "WORKTREE" and "project" not in given_places(click.get_current_context()):
        # With no repository to look in, it is a folder.
        return machine, posixpath.join("~", rest) if not rest.startswith("~") else rest
    if kind != "T":
        return machine, rest or "." if machine else rest
    # `auto` also takes a folder with no session, and `restore-sessions NAME:` means all of that machine's.
    if machine and (command == "auto" or (command == "restore-sessions" and not rest)):
        return machine, rest
    if machine:
        return machine, bare(machines.resolve(app, machine, rest))
    if re.fullmatch("[0-9a-f]+", rest):
        # Any other miss is for the command itself to report.
        try:
            found = session_id_of(app, rest)
        except NotFoundError:
            return None, rest
        return machine_of(found), bare(found)
    return None, rest


def _read_here(app: App, machine: str, call: Call, values: dict[str, Any]) -> None:
    """What only this machine has: standard input, files, an editor and the user's time zone."""
    from thenq.services.notes import attachments

    if (name := _TEXTS.get(call.command)) and (text := values[name]) is not None:
        words = text if isinstance(text, tuple) else (text,)
        kept = attachments.with_images_kept(text := text_from(words))
        # Each word of a reply may be the answer to one question.
        if call.command != "reply" or len(words) == 1 or kept != text:
            call.input, values[name] = kept, "-"
    if call.command == "commit" and (values["edit"] or values["message"] == "-"):
        call.input = _commit_message(machine, values["note_id"], values["message"], edit=values["edit"])
        values.update(message="-", edit=False)
    if call.command == "plan run" and values["file"] == click.get_current_context().params["file"]:
        _read_plan(call, values["file"])
    if values.get("at") is not None:
        from thenq.core import times
        from thenq.core.time_format import iso

        values["at"] = iso(times.parse(values["at"], time.time()))
    for name in values.keys() & {"after", "idea"}:
        values[name] = note_beside(app, values[name], machine)


def _commit_message(machine: str, note_id: str, given: str | None, *, edit: bool) -> str:
    from thenq.core.review import commit_message

    if given is None:
        message = printable(commit_message.of_note(machines.note_on(machine, note_id).text))
    else:
        message = text_from([given])
    return (click.edit(f"{message}\n", require_save=False) or "") if edit else message


def _read_plan(call: Call, file: str) -> None:
    """A name that is no file here is looked for in the remote's folder."""
    from thenq.cli.plans.runs import piped_plan
    from thenq.services.plans import source

    if file == "-":
        call.input = piped_plan()
    elif (path := Path(file)).exists():
        call.input, call.file_name = (
            source.read(source.Request(directory="/", file=str(path.absolute()))).text,
            path.name,
        )


def _arguments(context: click.Context, values: dict[str, Any]) -> Iterator[str]:
    """The command line again, from its values. What the user has left out is for the remote's defaults."""
    words: list[str] = []
    for parameter in context.command.params:
        name = parameter.name or ""
        value = values.get(name)
        is_default = context.get_parameter_source(name) is click.core.ParameterSource.DEFAULT
        if value is None or (is_default and value == context.params[name]):
            continue
        if not isinstance(parameter, click.Option):
            words += value if isinstance(value, tuple) else [str(value)]
        elif not parameter.is_flag:
            yield f"{parameter.opts[0]}={value}"
        else:
            yield from (parameter.opts if value else parameter.secondary_opts)[:1]
    yield from ["--", *words]


def _is_called_by_agent(app: App) -> bool:
    # An agent that thenq has not found yet would pass for the user.
    return authors.calling_session(app) is not None or (client.refresh() and authors.calling_session(app) is not None)


def _is_here(app: App, note_id: str) -> bool:
    return app.notes.find(NoteId(note_id)) is not None


def _idea_here(app: App, note_id: NoteId) -> NoteId:
    note = app.notes.get(note_id)
    if note.tab != IDEABOX or note.status != "queued" or note.attempts:
        raise ThenqError("The note {id} is not a new one in the ideabox. `thenq list ideabox` shows those.", id=note_id)
    if click.get_current_context().params["note"] is not None:
        raise click.UsageError("Give either --note or --idea.")
    return note.id


def _send_idea(app: App, note_id: NoteId, session: str) -> None:
    from thenq.cli.delivery.sending import as_called

    moved = client.post(f"/api/notes/{note_id}/move", {"session": session})
    client.post(f"/api/notes/{moved['id']}/send", as_called(app))


def _ask(app: App, machine: str, ran: Ran) -> str:
    """Only yes or no is read, and the question bears the machine's name. Returns the code that says yes."""
    code, _, question = ran.output.decode(errors="replace").partition(" ")
    click.echo(_errors(app, machine, ran), nl=False, err=True)
    click.confirm(f"On {machine}: {one_line(question)}", abort=True, err=True)
    return code[:100]


def _output(app: App, machine: str, command: str, ran: Ran, *, as_json: bool) -> str | bytes:
    if as_json or (command == "diff" and not sys.stdout.isatty()):
        return ran.output
    text = printable(ran.output.decode(errors="replace"))
    if command in _PRINT_NAMES:
        return "".join(on_machine(machine, line) for line in text.splitlines(keepends=True))
    return _with_hints(app, machine, text) if command in _PRINT_HINTS else text


def _errors(app: App, machine: str, ran: Ran) -> str:
    return re.sub("(?m)^thenq: ", f"thenq: On {machine}: ", _with_hints(app, machine, printable(ran.errors)))


def _with_hints(app: App, machine: str, text: str) -> str:
    """The commands that it suggests, as they are to be typed here."""
    target = next((each.target for each in app.remotes.listed() if each.name == machine), machine)
    text = _TMUX_IN_HINT.sub(lambda _: f"ssh -t {shlex.quote(target)} ", text)
    return _FOLDER_IN_HINT.sub(lambda found: found[1] + on_machine(machine, ""), text)
