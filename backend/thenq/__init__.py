"""Park notes while coding agents work, and hand each one over when its agent is free."""

__version__ = "0.1.0"
