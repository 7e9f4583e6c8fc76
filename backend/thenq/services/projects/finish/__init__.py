"""Taking a worktree from done to gone."""
