"""Routes for other machines: those that the user's own side serves, and those that a remote serves on its link."""
