"""Commands that install, configure, check and update thenq."""
