"""Other programs' processes, and thenq's own."""
