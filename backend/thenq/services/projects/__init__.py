"""Projects, their settings and their worktrees."""
