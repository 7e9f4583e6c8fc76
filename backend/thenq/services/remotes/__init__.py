"""Other machines' thenq, reached through ssh. "Near" is the side that connects, and "far" the side that answers."""
