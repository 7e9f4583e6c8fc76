"""What is parked, in which order, and what became of it."""
