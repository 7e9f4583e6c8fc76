"""The app's side of the window process. A web view holds some 250 MB, so it runs only while it is of use."""

import subprocess
import threading

from thenq.core.errors import ThenqError
from thenq.desktop import messages
from thenq.desktop.messages import Action, Report, Request
from thenq.system import launch

WARM_SECONDS = 600.0
# Past this, the caller stops waiting. The window still comes.
_START_SECONDS = 8.0
_EXIT_SECONDS = 3.0


class WindowProcess:
    """Starts the process on demand, and ends it once its window has been hidden for a while. Any thread may call it."""

    def __init__(self, url: str, warm_seconds: float = WARM_SECONDS) -> None:
        self._url = url
        self._warm_seconds = warm_seconds
        self._lock = threading.Lock()
        self._child: subprocess.Popen[bytes] | None = None
        self._cooling: threading.Timer | None = None
        self._closed = False

    def request(self, action: Action) -> None:
        with self._lock:
            if self._closed:
                return
            self._stay_warm()
            if self._child is None or self._child.poll() is not None:
                self._start(Request(action, self._url))
            else:
                _send(self._child, Request(action, self._url))

    def close(self) -> None:
        with self._lock:
            self._closed = True
            self._stay_warm()
            self._end()

    def _start(self, request: Request) -> None:
        # In a session of its own, Ctrl+C reaches only the app, which then ends it in good order.
        child = self._child = subprocess.Popen(
            [*launch.own_command(), "window"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            bufsize=0,
            start_new_session=True,
        )
        answered = threading.Event()
        threading.Thread(target=self._listen, args=(child, answered), name="window", daemon=True).start()
        _send(child, request)
        answered.wait(_START_SECONDS)
        if child.poll():
            raise ThenqError(f"The window failed to start (exit status {child.returncode}).")

    def _listen(self, child: subprocess.Popen[bytes], answered: threading.Event) -> None:
        assert child.stdout is not None
        with child.stdout:
            for report in messages.read(child.stdout, Report):
                answered.set()
                with self._lock:
                    if child is self._child:
                        self._stay_warm()
                        if not report.visible:
                            self._start_cooling()
        child.wait()
        answered.set()

    def _start_cooling(self) -> None:
        self._cooling = threading.Timer(self._warm_seconds, self._end_if_cold)
        self._cooling.daemon = True
        self._cooling.start()

    def _stay_warm(self) -> None:
        if self._cooling is not None:
            self._cooling.cancel()
            self._cooling = None

    def _end_if_cold(self) -> None:
        with self._lock:
            # A request may have come while this timer waited for the lock.
            if self._cooling is threading.current_thread():
                self._end()

    def _end(self) -> None:
        child, self._child = self._child, None
        if child is None:
            return
        assert child.stdin is not None
        child.stdin.close()
        try:
            child.wait(_EXIT_SECONDS)
        except subprocess.TimeoutExpired:
            child.kill()
            child.wait()


def _send(child: subprocess.Popen[bytes], request: Request) -> None:
    assert child.stdin is not None
    messages.write(child.stdin, request)
