"""Commands that run plans, and that follow plans and notes."""
