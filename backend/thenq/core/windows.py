"""The desktop's windows, as the rest of the app sees them."""

from typing import Literal, Protocol

from thenq.core.ids import SessionId

WindowName = Literal["main", "quick"]
Page = Literal["settings", "log"]


class Windows(Protocol):
    """Any thread may call these. Showing may wait for a window to start, and raises ThenqError if none can."""

    def show(self, tab: SessionId | None = None, page: Page | None = None) -> None:
        """Raise the main window. With no tab or page, it stays on the one that it was on."""

    def toggle(self) -> None: ...

    def quick(self, tab: SessionId | None = None) -> None:
        """The quick-note box, aimed at this tab or else at the one used last."""

    def hide(self, name: WindowName) -> None: ...

    def has_focus(self) -> bool:
        """Whether the user is in the main window."""
