"""A session's code and terminals in the window."""
