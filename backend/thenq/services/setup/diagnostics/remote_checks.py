"""Whether each remote is in reach, as the app knows it now. No machine is asked."""

from collections.abc import Iterator, Sequence

from thenq.core.text import one_line
from thenq.services.app import App
from thenq.services.setup.setup_views import Check
from thenq.services.views.machine_views import MachineView
from thenq.store.catalog import Text

_FAULT_CHARS = 300


def checks(app: App, text: Text, machines: Sequence[MachineView]) -> Iterator[Check]:
    """`machines` is empty while the app is stopped. Delivery here needs none of them, so a fault is a warning."""
    by_name = {each.name: each for each in machines}
    for remote in app.remotes.listed():
        label, machine = text("machines.one"), by_name.get(remote.name)
        if machine is None:
            yield Check(
                "remote", "warning", text("doctor.remote_stopped", name=remote.name), "thenq start", label=label
            )
        elif faults := _faults(machine, text):
            yield Check("remote", "warning", " ".join(faults), label=label)
        else:
            detail = text("doctor.remote_online", name=remote.name, version=one_line(machine.version or "?", 40))
            yield Check("remote", "ok", detail, label=label)


def _faults(machine: MachineView, text: Text) -> list[str]:
    name = machine.name
    if machine.state == "connecting":
        return [text("machines.connecting_to", name=name)]
    if machine.state == "offline":
        return [text("machines.away", name=name), machine.problem or ""]
    # What stands in backticks reads as a command to run here.
    said = (one_line(each, _FAULT_CHARS).replace("`", "'") for each in machine.faults[:3])
    reported = [text("machines.fault", name=name, fault=each) for each in said]
    return reported if machine.hooked else [*reported, text("machines.no_hooks", name=name)]
