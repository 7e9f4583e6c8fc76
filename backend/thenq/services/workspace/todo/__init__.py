"""A project's TODO.md, kept in step with its sessions."""
