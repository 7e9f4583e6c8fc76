"""The user's desktop: its display, terminals, sounds and language."""
