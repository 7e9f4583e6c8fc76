"""Commands about what a note changed."""
