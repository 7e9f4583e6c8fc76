from harness import clis
from thenq.agents import registry

# Not skipped but left out: `tests/agents/run.sh` installs and selects these agents.
collect_ignore = [f"test_{agent.id}.py" for agent in registry.BUILT_IN if agent.id not in clis.SELECTED]
