"""Commands that add other machines, and that have a command run on one."""
