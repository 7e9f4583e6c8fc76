"""Pure rules. Nothing here does I/O or reads the clock."""
