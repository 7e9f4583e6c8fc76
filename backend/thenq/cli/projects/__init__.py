"""Commands for projects and worktrees, and for starting agents in them."""
