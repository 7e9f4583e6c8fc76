"""A project's TODO.md."""
