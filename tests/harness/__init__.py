"""What the tests run thenq and its agents in."""
