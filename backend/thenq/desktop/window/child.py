"""A window's process. It shows what the app asks for, and ends when the app closes its pipe, or dies."""

import json
import os
import sys
import threading
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import IO, NoReturn

from thenq.core.errors import ThenqError
from thenq.core.text import quoted_path
from thenq.desktop import icon, native
from thenq.desktop.window import messages
from thenq.desktop.window.messages import PageMessage, Report, Request, Setup
from thenq.system import paths

if sys.platform == "darwin":
    from thenq.desktop.window import cocoa as frames
else:
    from thenq.desktop.window import gtk as frames

_SIZES = {"main": (860, 620), "quick": (560, 200)}
_SMALLEST_SIZES = {"main": (380, 360), "quick": (380, 170)}
_ICON_PIXELS = 176


class Window:
    """Apart from `close`, its methods run on the main thread."""

    def __init__(self, setup: Setup, storage: Path, reports: IO[bytes]) -> None:
        import webview

        self._is_quick = setup.name == "quick"
        dark = frames.desktop_is_dark() if setup.theme == "auto" else setup.theme == "dark"
        window = webview.create_window(
            "thenq",
            setup.url + ("#native-quick" if self._is_quick else "#native"),
            width=_SIZES[setup.name][0],
            height=_SIZES[setup.name][1],
            min_size=_SMALLEST_SIZES[setup.name],
            background_color="#18181b" if dark else "#ffffff",
            text_select=True,
            hidden=True,
        )
        assert window is not None
        self._window = window
        self._storage = storage
        self._reports = reports
        self._closing = False
        # None once the page has loaded.
        self._untold: list[PageMessage] | None = []
        self.ready = threading.Event()
        window.events.before_show += self._prepare
        window.events.loaded += lambda: native.call_soon(self._tell_untold)
        window.events.closing += self._hide_instead

    def handle(self, request: Request) -> None:
        self._frame.keep_above(request.setup.keep_above)
        # Before the window shows, so that the first key already goes to the right tab.
        if request.for_page:
            self._tell(request.for_page)
        if request.action == "hide" or (request.action == "toggle" and self._frame.is_on_screen()):
            self._frame.hide()
        elif request.action != "prepare":
            self._frame.show()
        self._report()

    def close(self) -> None:
        self._closing = True
        self._window.destroy()

    def _prepare(self) -> None:
        # A crashed page would stay blank. With this process gone, the next request starts a new one.
        self._frame = frames.Frame(
            self._window,
            None if self._is_quick else self._storage / "place.json",
            on_crash=self.close,
            on_focus=self._report,
            on_drop=lambda dropped: self._tell({"type": "drop", "quoted": list(map(quoted_path, dropped))}),
        )
        native.call_soon(self.ready.set)

    def _tell(self, message: PageMessage) -> None:
        if self._untold is None:
            push = f"(window.thenqInbox ||= []).push({json.dumps(message)})"
            self._frame.run_script(f"{push}; dispatchEvent(new Event('thenq'))")
        else:
            self._untold.append(message)

    def _tell_untold(self) -> None:
        untold, self._untold = self._untold, None
        for message in untold or ():
            self._tell(message)

    def _hide_instead(self) -> bool:
        self._frame.hide()
        self._report()
        return self._closing

    def _report(self) -> None:
        messages.write(self._reports, Report(self._frame.is_shown(), self._frame.has_focus()))


def main() -> NoReturn:
    if sys.stdin.isatty():
        raise ThenqError("The app runs this command itself. To open the window, run: thenq show")
    incoming, reports = _take_pipes()
    requests = messages.requests(incoming)
    first = next(requests, None)
    if first is None:
        sys.exit()

    frames.prepare_process()
    import webview

    webview.settings["ALLOW_FILE_URLS"] = False
    # Two web views must not write to the same files.
    storage = paths.folder("window" if first.setup.name == "main" else f"window-{first.setup.name}")
    window = Window(first.setup, storage, reports)
    threading.Thread(target=_serve, args=(window, first, requests), daemon=True).start()
    icon.draw(_ICON_PIXELS).save(storage / "icon.png")
    # In private mode the page would have no localStorage.
    webview.start(
        gui=frames.WEBVIEW_BACKEND, private_mode=False, storage_path=str(storage), icon=str(storage / "icon.png")
    )
    # pywebview can leave a thread waiting for a script's result, which would keep this process alive for ever.
    os._exit(0)


def _take_pipes() -> tuple[IO[bytes], IO[bytes]]:
    """Move both pipes off the standard streams, where a library's output or a browser would reach them."""
    pipes = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb", buffering=0)
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    return pipes


def _serve(window: Window, first: Request, requests: Iterator[Request]) -> None:
    window.ready.wait()
    native.call_soon(partial(window.handle, first))
    for request in requests:
        native.call_soon(partial(window.handle, request))
    window.close()
