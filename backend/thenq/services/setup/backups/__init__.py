"""Making backups, and restoring one."""
