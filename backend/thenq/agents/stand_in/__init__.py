"""A scripted agent for the demo and the tests. It has no model, and speaks Claude Code's hooks and files."""
