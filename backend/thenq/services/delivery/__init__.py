"""Getting a note to its agent."""
