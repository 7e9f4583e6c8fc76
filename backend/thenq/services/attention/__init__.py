"""Telling the user of a session, and taking them to it."""
