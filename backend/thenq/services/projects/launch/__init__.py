"""Starting an agent, and bringing a lost one back."""
