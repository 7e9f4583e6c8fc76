"""Backups of the store, and restoring them."""
