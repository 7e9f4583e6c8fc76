"""Other machines' thenq, reached through ssh."""
