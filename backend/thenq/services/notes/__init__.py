"""Notes as the user keeps them, before and after they go."""
