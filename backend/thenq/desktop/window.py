"""The window process. It shows what the app asks for, and ends when the app closes its pipe, or dies."""

import os
import sys
import threading
from collections.abc import Iterator
from functools import partial
from typing import IO, NoReturn

from thenq.core.errors import ThenqError
from thenq.desktop import icon, messages
from thenq.desktop.messages import Report, Request
from thenq.desktop.native import toolkit
from thenq.system import paths

_SIZE = (860, 620)
_SMALLEST_SIZE = (380, 360)
_ICON_PIXELS = 176


class MainWindow:
    """Apart from `close`, its methods run on the main thread."""

    def __init__(self, url: str, reports: IO[bytes]) -> None:
        import webview

        window = webview.create_window(
            "thenq", url, width=_SIZE[0], height=_SIZE[1], min_size=_SMALLEST_SIZE, text_select=True
        )
        assert window is not None
        self._window = window
        self._reports = reports
        self._closing = False
        window.events.shown += lambda: toolkit.call_soon(self._prepare)
        window.events.closing += self._hide_instead
        self.ready = threading.Event()

    def handle(self, request: Request) -> None:
        self._set_visible(request.action == "show" or not toolkit.is_on_screen(self._window))

    def close(self) -> None:
        self._closing = True
        self._window.destroy()

    def _prepare(self) -> None:
        # A crashed page would stay blank. With this process gone, the next Open starts a new one.
        toolkit.prepare_window(self._window, on_crash=self.close)
        self._set_visible(True)
        self.ready.set()

    def _hide_instead(self) -> bool:
        if not self._closing:
            self._set_visible(False)
        return self._closing

    def _set_visible(self, visible: bool) -> None:
        (toolkit.show if visible else toolkit.hide)(self._window)
        messages.write(self._reports, Report(visible))


def main() -> NoReturn:
    if sys.stdin.isatty():
        raise ThenqError("The app runs this command itself. To open the window, run: thenq show")
    incoming, reports = _take_pipes()
    requests = messages.read(incoming, Request)
    first = next(requests, None)
    if first is None:
        sys.exit()

    toolkit.prepare_window_process()
    import webview

    webview.settings["ALLOW_FILE_URLS"] = False
    window = MainWindow(first.url, reports)
    threading.Thread(target=_serve, args=(window, requests), daemon=True).start()
    storage = paths.folder("window")
    icon.draw(_ICON_PIXELS).save(storage / "icon.png")
    # In private mode the page would have no localStorage.
    webview.start(
        gui=toolkit.WEBVIEW_BACKEND, private_mode=False, storage_path=str(storage), icon=str(storage / "icon.png")
    )
    # pywebview can leave a thread waiting for a script's result, which would keep this process alive for ever.
    os._exit(0)


def _take_pipes() -> tuple[IO[bytes], IO[bytes]]:
    """Move both pipes off the standard streams, where a library's output or a browser would reach them."""
    pipes = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb", buffering=0)
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    return pipes


def _serve(window: MainWindow, requests: Iterator[Request]) -> None:
    window.ready.wait()
    for request in requests:
        toolkit.call_soon(partial(window.handle, request))
    window.close()
