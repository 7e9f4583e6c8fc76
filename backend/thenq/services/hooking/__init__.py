"""thenq's entries in the agents' settings."""
