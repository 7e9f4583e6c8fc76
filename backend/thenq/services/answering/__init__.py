"""Replies to an agent's questions and dialogs."""
