"""Checkpoints of a checkout's working files, and the diff, undo and commit of what changed between them.

docs/internals/checkpoints.md has the format and its reasons.
"""
