"""Installing thenq's hooks into an agent's settings, and taking them out again."""

import contextlib
import copy
import os
import shlex
import shutil
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Protocol

from thenq.agents import registry
from thenq.agents.base import Agent
from thenq.agents.setup import MARK, Json, Setup, SharedFile
from thenq.core.errors import ThenqError
from thenq.services import installs
from thenq.services.installs import Install
from thenq.system import files, json_file, launch, paths, toml_file


class _Format(Protocol):
    def read(self, path: Path) -> Json: ...
    def dump(self, content: Json) -> str: ...
    def encoded(self, path: Path, content: Json) -> bytes: ...


def found_agents() -> list[Agent]:
    """The default agent if there is none, so that thenq may be installed first."""
    found = [agent for agent in registry.BUILT_IN if agent.home(os.environ).exists() or agent.find_program()]
    return found or [registry.DEFAULT]


def install(agent: Agent, *, dry_run: bool = False) -> Iterator[str]:
    """Yields a line for each thing it does."""
    home = agent.home(os.environ).absolute()
    setup = agent.setup(home)
    # Everything is read and merged first, so that a refusal leaves nothing half done.
    merged = [(shared, *_merged(shared)) for shared in setup.shared]
    changed = [(shared, _format(shared).encoded(shared.path, new)) for shared, old, new in merged if new != old]
    own = _own_due(setup)
    yield from (f"Kept your own {path}." for path in kept(agent))
    if dry_run:
        for shared, before, after in merged:
            # The rest of the file may hold API keys.
            if news := {key: value for key, value in after.items() if before.get(key) != value}:
                yield f"Would write to {shared.path}:\n{_format(shared).dump(news)}"
        yield from (f"Would write {path}" for path in own)
        return
    # First, because lines that the user merges by hand need them too.
    write_scripts()
    for shared, _ in changed:
        _require_writable(shared)
    records = installs.load()
    record = next((each for each in records if (each.agent, each.home) == (agent.id, str(home))), None)
    if record is None:
        records.append(record := Install(agent.id, str(home)))
    for path in [*own, *(shared.path for shared in setup.shared)]:
        record.made_folders += [str(folder) for folder in path.parents if not folder.exists()]
    for shared, _ in changed:
        backup = _back_up(shared.path)
        record.originals.setdefault(str(shared.path), backup)
        yield from [f"Backed up {shared.path} to {backup}."] if backup else []
    installs.save(records)
    for shared, data in changed:
        files.write_whole(shared.path, data)
    for path, text in own.items():
        files.write_whole(path, text.encode(), mode=setup.own_mode)
    if displaced(agent):
        yield f"{agent.name}: hooks are missing from {home}, where files of your own have their names."
    else:
        yield f"{agent.name}: hooks {'installed' if changed or own else 'are up to date'} in {home}."
    if shutil.which("curl") is None:
        yield "curl is not installed. The hooks do nothing until it is."


def uninstall(agent: Agent) -> Iterator[str]:
    """From the agent's present folder, and from every one that was installed into."""
    records = {record.home: record for record in installs.load() if record.agent == agent.id}
    present = str(agent.home(os.environ).absolute())
    for record in ({present: Install(agent.id, present)} | records).values():
        setup = agent.setup(Path(record.home))
        removed = [_take_out(shared, record) for shared in setup.shared]
        ours = [path for path in setup.own() if _is_ours(path)]
        for path in ours:
            path.unlink()
        for folder in sorted(record.made_folders, reverse=True):
            with contextlib.suppress(OSError):
                Path(folder).rmdir()
        if record.home in records:
            installs.save([other for other in installs.load() if other != record])
        if ours or any(removed):
            yield f"{agent.name}: hooks removed from {record.home}."
    if not installs.load():
        shutil.rmtree(paths.data_dir() / "hooks", ignore_errors=True)


def is_installed(agent: Agent) -> bool:
    setup = agent.setup(agent.home(os.environ))
    return any(_is_ours(path) for path in [shared.path for shared in setup.shared] or setup.own())


def is_current(agent: Agent) -> bool:
    """Not after an update of the agent or of thenq has changed what would be installed."""
    setup = agent.setup(agent.home(os.environ).absolute())
    return all(before == after for before, after in map(_merged, setup.shared)) and not _own_due(setup)


def kept(agent: Agent) -> list[Path]:
    """The user's files that stand where ours would."""
    return [path for path in agent.setup(agent.home(os.environ).absolute()).own() if _is_theirs(path)]


def displaced(agent: Agent) -> list[Path]:
    """Those that cost a hook. Beside a shared file, which has the hooks, files of ours are only extras."""
    return [] if agent.setup(agent.home(os.environ)).shared else kept(agent)


def write_scripts() -> None:
    """Hook lines name copies in the data folder, so they outlive a move, an update or the removal of thenq."""
    folder = paths.folder("hooks")
    for script in paths.shipped("hooks").glob("*.sh"):
        files.write_if_changed(folder / script.name, script.read_bytes(), mode=0o700)
    launcher = f'#!/bin/sh\nexec {shlex.join(launch.own_command())} "$@"\n'
    files.write_if_changed(folder / "thenq", launcher.encode(), mode=0o700)


def _format(shared: SharedFile) -> _Format:
    return toml_file if shared.path.suffix == ".toml" else json_file


def _own_due(setup: Setup) -> dict[Path, str]:
    free = {path: text for path, text in setup.own().items() if not _is_theirs(path)}
    return {path: text for path, text in free.items() if not path.exists() or path.read_bytes() != text.encode()}


def _merged(shared: SharedFile) -> tuple[Json, Json]:
    before = _format(shared).read(shared.path)
    after = copy.deepcopy(before)
    try:
        shared.add(after)
    except ValueError as error:
        raise ThenqError(f"{shared.path} was not changed: {error}.") from None
    return before, after


def _require_writable(shared: SharedFile) -> None:
    if files.is_read_only(shared.path):
        snippet: Json = {}
        shared.add(snippet)
        raise ThenqError(f"{shared.path} is read-only. Merge this into it yourself:\n{_format(shared).dump(snippet)}")


def _back_up(path: Path) -> str | None:
    if not path.exists():
        return None
    backup = paths.folder("backups") / f"{path.name}.{time.strftime('%Y%m%d-%H%M%S')}-{os.urandom(2).hex()}.bak"
    files.write_whole(backup, path.read_bytes())
    return str(backup)


def _take_out(shared: SharedFile, record: Install) -> bool:
    """If nothing else has changed since the install, the file gets its old bytes back."""
    if not _is_ours(shared.path):
        return False
    after = _without_ours(shared, shared.path)
    if after == _format(shared).read(shared.path):
        return False
    if files.is_read_only(shared.path):
        raise ThenqError(f'{shared.path} is read-only. Take out the hooks marked "{MARK}" yourself.')
    original = record.originals.get(str(shared.path), "")
    data = _format(shared).encoded(shared.path, after)
    if original is None and not data.strip(b"{} \r\n") and not shared.path.is_symlink():
        shared.path.unlink()
    elif original and _may_restore(shared, Path(original), after):
        files.write_whole(shared.path, Path(original).read_bytes())
        Path(original).unlink()
    else:
        files.write_whole(shared.path, data)
    return True


def _without_ours(shared: SharedFile, path: Path) -> Json:
    content = _format(shared).read(path)
    shared.remove(content)
    return content


def _may_restore(shared: SharedFile, backup: Path, after: Json) -> bool:
    if not backup.exists() or _is_ours(backup):
        return False
    if _format(shared) is toml_file:
        # Comments are no part of the content, so only the bytes can tell that none was added.
        return toml_file.encoded(shared.path, after).split() == backup.read_bytes().split()
    return _same_but_for_empties(_without_ours(shared, backup), after)


def _same_but_for_empties(original: Json, after: Json) -> bool:
    """Taking our entries out also takes the lists and tables that they leave empty, which may have been there."""

    def pruned(value: object) -> object:
        if not isinstance(value, dict):
            return value
        return {key: inner for key, each in value.items() if (inner := pruned(each)) not in ({}, [])}

    return pruned(original) == pruned(after)


def _is_ours(path: Path) -> bool:
    return path.is_file() and MARK.encode() in path.read_bytes()


def _is_theirs(path: Path) -> bool:
    return os.path.lexists(path) and not _is_ours(path)
