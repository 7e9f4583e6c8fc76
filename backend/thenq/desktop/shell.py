"""The desktop around the backend. It offers the best that this machine has: a window, else the browser, else a URL."""

import sys
import threading
import webbrowser
from concurrent.futures import Future, wait

from thenq.core.errors import ThenqError
from thenq.desktop.messages import Action
from thenq.desktop.tray import Item, Menu, Tray
from thenq.desktop.window_process import WindowProcess
from thenq.services.app import App
from thenq.system import display

_NO_DISPLAY = (
    "thenq was started without a display, so it has no window or tray icon. "
    "`thenq url` prints an address for a browser."
)
_IN_BROWSER = "thenq opens in your browser."
_BROWSER_SECONDS = 3.0


def run(app: App, url: str, *, show: bool) -> None:
    """Hold the main thread until the app is told to stop."""
    if not display.has_display():
        app.window = _refuse
        _say(_NO_DISPLAY)
        app.stopping.wait()
        return
    _Shell(app, url).run(show=show)


class _Shell:
    def __init__(self, app: App, url: str) -> None:
        self._app = app
        self._url = url
        self._window = WindowProcess(url)
        self._said: set[str] = set()

    def run(self, *, show: bool) -> None:
        self._app.window = self._present
        try:
            tray = self._make_tray(quietly=not self._has_webview())
            if show:
                threading.Thread(target=self._open, name="first-window", daemon=True).start()
            if tray is None:
                self._app.stopping.wait()
            else:
                self._app.changes.subscribe(lambda _tab: tray.refresh())
                tray.run(until=self._app.stopping)
        finally:
            self._window.close()

    def _has_webview(self) -> bool:
        try:
            display.require_webview()
        except ThenqError as problem:
            self._say_once(_IN_BROWSER, problem)
            return False
        return True

    def _make_tray(self, *, quietly: bool) -> Tray | None:
        """The advice for a missing window brings the tray too, so it is not given twice."""
        try:
            return Tray(self._menu)
        except ThenqError as problem:
            if not quietly:
                self._say_once("thenq has no tray icon.", problem)
            return None

    def _menu(self) -> Menu:
        text = self._app.text
        return [[Item(text("tray.open"), self._open)], [Item(text("tray.quit"), self._app.stopping.set)]]

    def _open(self) -> None:
        try:
            self._present("show")
        except ThenqError as problem:
            _say(str(problem))

    def _present(self, action: Action) -> None:
        try:
            display.require_webview()
            self._window.request(action)
        except ThenqError as problem:
            if not _open_in_browser(self._url):
                raise ThenqError(f"No window or browser opens; `thenq url` prints an address. {problem}") from problem
            self._say_once(_IN_BROWSER, problem)

    def _say_once(self, effect: str, problem: ThenqError) -> None:
        if str(problem) not in self._said:
            self._said.add(str(problem))
            _say(f"{effect} {problem}")


def _open_in_browser(url: str) -> bool:
    # Some browser commands return only when the browser is closed. One that is still running has not failed.
    opened: Future[bool] = Future()
    threading.Thread(target=lambda: opened.set_result(webbrowser.open(url)), name="browser", daemon=True).start()
    wait([opened], _BROWSER_SECONDS)
    return not opened.done() or opened.result()


def _refuse(_action: Action) -> None:
    raise ThenqError(f"{_NO_DISPLAY} For the window, run `thenq quit`, then `thenq` from your desktop.")


def _say(line: str) -> None:
    print(line, file=sys.stderr, flush=True)
