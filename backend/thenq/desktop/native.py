"""The calls that differ between desktops. The modules of each pair have the same names in them."""

import sys

if sys.platform == "darwin":
    from thenq.desktop import cocoa as toolkit
    from thenq.desktop import cocoa_frame as frames
    from thenq.desktop import cocoa_hotkey as hotkeys
else:
    from thenq.desktop import gtk as toolkit
    from thenq.desktop import gtk_frame as frames
    from thenq.desktop import x11_hotkey as hotkeys

__all__ = ["frames", "hotkeys", "toolkit"]
