"""Making, merging and removing git worktrees."""
