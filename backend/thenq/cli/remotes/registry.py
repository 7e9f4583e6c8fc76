"""`thenq remote`."""

import importlib

import click

from thenq.cli import client
from thenq.cli.command import Group
from thenq.cli.output import emit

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
    client.ensure_running()
    found = client.post("/api/remotes", {"name": name, "target": target, "command": command}, timeout=_CONNECT_SECONDS)
    emit(found, as_json, lambda: [f"added: {found['name']}"])


@remote.command("list")
def list_remotes(as_json: bool) -> None:
    """List the machines, and whether each is in reach."""
    client.ensure_running()
    found = client.post("/api/remotes", method="GET")
    emit(found, as_json, lambda: [each["name"] for each in found])


@remote.command()
@click.argument("name")
def remove(name: str, as_json: bool) -> None:
    """Forget a machine. Its agents and its queue go on there."""
    client.ensure_running()
    emit(client.post(f"/api/remotes/{name}", method="DELETE"), as_json, lambda: [f"removed: {name}"])
