"""The calls that differ between desktops. Both modules have the same functions."""

import sys

if sys.platform == "darwin":
    from thenq.desktop import cocoa as toolkit
else:
    from thenq.desktop import gtk as toolkit

__all__ = ["toolkit"]
