"""The HTTP ways in: the guarded port for the page, and the private socket for hooks and the CLI."""
