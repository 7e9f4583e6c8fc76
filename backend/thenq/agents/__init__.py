"""One module per agent CLI, behind the interface in `base`."""
