"""Taking over from ccdo: its notes and choices, and a warning about its hooks."""
