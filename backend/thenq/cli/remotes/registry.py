"""`thenq remote`."""

import importlib
from collections.abc import Iterator

import click
import msgspec

from thenq.cli import client
from thenq.cli.command import Group
from thenq.cli.output import emit, table, warn
from thenq.core.errors import NotFoundError
from thenq.core.remotes.remote import Remote, checked
from thenq.core.text import one_line
from thenq.services.app import App
from thenq.services.views.machine_views import MachineView, RemovedMachineView

commands = Group()
_CONNECT_SECONDS = 90
# Each is the command of that name, in the module of that name. Programs call them, not users.
_HIDDEN = ("bridge", "attach")


class _Remote(Group):
    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in _HIDDEN:
            return super().get_command(ctx, cmd_name)
        command: click.Command = getattr(importlib.import_module(f"thenq.cli.remotes.{cmd_name}"), cmd_name)
        return command


@commands.group(cls=_Remote)
def remote() -> None:
    """Reach the agents on other machines, through your own ssh."""


@remote.command()
@click.argument("name")
@click.argument("target", metavar="SSH-TARGET")
@click.option("--command", metavar="PATH", help="thenq's path there, if a shell that ssh starts does not find it.")
def add(name: str, target: str, command: str | None, as_json: bool) -> None:
    """Connect to a machine that has thenq, and list its sessions here as NAME:LABEL."""
    wanted = checked(Remote(name, target, command))
    client.ensure_running()
    found = msgspec.convert(client.post("/api/remotes", wanted, timeout=_CONNECT_SECONDS), MachineView)
    lines = [f"added: {found.name}, with thenq {found.version} and {_count(found.sessions, 'session')}"]
    lines += [f"To start an agent there: thenq new {found.name}:DIR"] * (not found.sessions)
    emit(found, as_json, lambda: lines)
    warn(*_remarks(found))


@remote.command("list")
def list_remotes(app: App, as_json: bool) -> None:
    """List the machines, and whether each is in reach."""
    # Not at the top: `bridge` and `attach` need no views.
    from thenq.cli import machines

    if app.remotes.listed():
        machines.connect()
    found = machines.mirror(app).machines

    def row(each: MachineView) -> tuple[str, ...]:
        state = each.state + (f" for {machines.age_of(each.stale_since)}" if each.stale_since else "")
        facts: list[object] = [_count(each.sessions, "session"), each.kept and f"{_count(each.kept, 'note')} kept here"]
        facts += [each.paused and "paused", each.version and f"thenq {each.version}"]
        return each.name, each.target, state, ", ".join(it for it in facts if isinstance(it, str))

    def lines() -> Iterator[str]:
        for each, line in zip(found, table(map(row, found)), strict=True):
            yield line
            yield from (f"    {it}" for remark in _remarks(each) for it in remark.splitlines())

    emit(found, as_json, lines if found else lambda: ["No machines yet. To add one: thenq remote add NAME SSH-TARGET"])


@remote.command()
@click.argument("remote_name", metavar="NAME")
def remove(app: App, remote_name: str, as_json: bool) -> None:
    """Forget a machine. Its agents and its queue go on there, and the notes kept for it go to the ideabox."""
    name = remote_name.removesuffix(":").lower()
    if not app.remotes.has(name):
        raise NotFoundError("There is no machine {name!r}. `thenq remote list` shows them.", name=name[:60])
    client.ensure_running()
    removed = msgspec.convert(client.post(f"/api/remotes/{name}", method="DELETE"), RemovedMachineView)
    emit(removed, as_json, lambda: [f"removed: {name}"])
    if removed.notes:
        warn(f"the notes that were kept for it are in the ideabox: {', '.join(removed.notes)}")
    if removed.unsure:
        warn(f"{name} may have got these already, so look there before you send them: {', '.join(removed.unsure)}")


def _remarks(machine: MachineView) -> Iterator[str]:
    if machine.problem:
        yield machine.problem
    elif machine.state == "online" and not machine.hooked:
        there = f"{machine.command or 'thenq'} install-hooks"
        yield f"No agent on {machine.name} has thenq's hooks. To add them, run this there: {there}"
    yield from (f"On {machine.name}: {one_line(each, 500)}" for each in machine.faults)


def _count(number: int, noun: str) -> str:
    return f"{number} {noun}{'s' * (number != 1)}"
