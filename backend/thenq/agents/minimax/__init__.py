"""MiniMax Code."""
