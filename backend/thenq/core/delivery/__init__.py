"""Whether a note may go now, and how it gets there."""
