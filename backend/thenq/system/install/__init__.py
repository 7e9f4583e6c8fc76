"""This copy of thenq, and its place on the machine."""
