"""The settings file and its schema."""
