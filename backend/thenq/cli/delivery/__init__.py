"""Commands that send notes, or may."""
