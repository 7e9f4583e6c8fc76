"""What the doctor and the window say of the backups."""

from collections.abc import Iterator
from datetime import datetime

from thenq.services.app import App
from thenq.services.setup.setup_views import Check
from thenq.store import backups
from thenq.store.catalog import Text
from thenq.system import paths


def has_lost_its_notes(app: App) -> bool:
    """Whoever adds a note to the new store has chosen to start afresh."""
    return not app.notes.exist() and bool(backups.of_earlier_store(app.database.mark()))


def checks(app: App | None, text: Text) -> Iterator[Check]:
    """There is none before the app's first start."""
    if app is not None and has_lost_its_notes(app):
        yield Check("backups", "warning", text("backup.earlier_store"))
    elif found := backups.listing():
        sound = next((each for each in found if backups.damage(each.path) is None), None)
        if sound is None:
            yield Check("backups", "warning", text("doctor.backups_damaged", path=paths.backups_dir()))
        else:
            yield Check("backups", "ok", text("doctor.backups_sound", time=f"{datetime.fromtimestamp(sound.at):%F %R}"))
