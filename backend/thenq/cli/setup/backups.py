"""Commands about the database's backups. They work on a store that is damaged or missing."""

from collections.abc import Iterator
from datetime import datetime

import click

from thenq.cli.command import Group
from thenq.cli.output import emit, table, warn
from thenq.core import time_format
from thenq.services.setup.backups.recovery import Restored, restore
from thenq.store import backups

commands = Group()


@commands.group()
def backup() -> None:
    """List and restore the backups of notes, sessions and choices."""


@backup.command("list")
def list_backups(as_json: bool) -> None:
    """List the backups, newest first, and check each."""
    found = [(each, backups.damage(each.path)) for each in backups.listing()]
    described = [
        {"name": each.name, "path": str(each.path), "created_at": time_format.iso(each.at), "reason": each.reason}
        | {"notes": each.notes, "sound": damage is None, "damage": damage}
        for each, damage in found
    ]
    rows = (
        (
            each.name,
            f"{datetime.fromtimestamp(each.at):%F %R}",
            f"not sound: {damage}" if damage else _notes(each.notes),
        )
        for each, damage in found
    )
    emit(described, as_json, lambda: table(rows) or ["There is no backup yet. The app makes one at each start."])


@backup.command("restore")
@click.argument("name", required=False)
def restore_backup(name: str | None, as_json: bool) -> None:
    """Restore that backup, or the newest sound one, with all that has happened since. The old files are kept."""
    restored = restore(name)
    emit(restored, as_json, lambda: _summary(restored))
    if not as_json:
        warn(*restored.warnings)


def _summary(restored: Restored) -> Iterator[str]:
    source = f"the backup {restored.backup}" if restored.backup else "the journal alone, as no backup is sound"
    yield f"Restored {_notes(restored.notes)} from {source}."
    yield f"The earlier files are kept in {restored.kept}."
    if restored.unconfirmed:
        yield f"{_notes(len(restored.unconfirmed))} may have gone, and came back unconfirmed. Mark done or resend each."
    if not restored.complete:
        yield "Some changes may be missing. Compare `thenq list` with QUEUE.md in that folder."
        yield "Sending is paused, and Auto and trust are off where they are in doubt. To go on: thenq resume"
    if restored.undo:
        yield f"To undo this: thenq backup restore {restored.undo}"


def _notes(count: int | None) -> str:
    return "1 note" if count == 1 else f"{count or 0:,} notes"
