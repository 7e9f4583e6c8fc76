"""Starting and restoring sessions."""
