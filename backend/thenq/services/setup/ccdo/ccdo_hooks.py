"""Warns if ccdo's hooks are still in the agent's settings, since ccdo would then send notes too."""

import contextlib
import os
import re
from collections.abc import Iterator
from pathlib import Path

from thenq.agents import registry
from thenq.agents.shared import hook_groups
from thenq.core.errors import ThenqError
from thenq.store import catalog, hook_installs
from thenq.system.files import json_file

_CALL = re.compile(r"""(?<![\w.-])ccdo(\.py)?["']?\s+hook\b""")


def warnings(text: catalog.Text = catalog.english) -> Iterator[str]:
    agent = registry.DEFAULT
    homes = {agent.home(os.environ).absolute()}
    # The check of thenq's own hooks reports a file that cannot be read.
    with contextlib.suppress(ThenqError, OSError):
        homes |= {Path(home) for agent_id, home in hook_installs.homes() if agent_id == agent.id}
    for path in sorted(file.path for home in homes for file in agent.setup(home).shared):
        with contextlib.suppress(ThenqError, OSError):
            if any(map(_CALL.search, hook_groups.command_lines(json_file.read(path)))):
                yield text("doctor.ccdo", path=path)
