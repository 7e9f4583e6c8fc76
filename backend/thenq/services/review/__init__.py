"""What a note changed, and whether that works."""
