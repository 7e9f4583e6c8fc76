"""Whether thenq is installed, configured and healthy."""
