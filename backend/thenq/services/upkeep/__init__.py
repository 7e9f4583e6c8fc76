"""Trying, checking, updating and removing thenq, and moving in from ccdo."""
