"""The calls that differ between desktops. The modules of each pair have the same names in them."""

import sys

if sys.platform == "darwin":
    from thenq.desktop import cocoa as toolkit
else:
    from thenq.desktop import gtk as toolkit

__all__ = ["toolkit"]
