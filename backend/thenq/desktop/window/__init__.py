"""The main window and the quick-note box."""

from thenq.desktop.window.child import main

__all__ = ["main"]
