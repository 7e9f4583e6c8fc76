"""Routes for what a note changed."""
