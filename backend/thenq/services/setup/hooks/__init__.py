"""Putting thenq's hooks into agents' settings, and taking them out."""
