"""Waiting, locking and running jobs side by side."""
