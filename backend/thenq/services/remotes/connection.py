"""The near end of one link, from the start of its ssh to its end."""

import itertools
import queue
import time
from collections.abc import Iterator

from thenq.core.errors import ThenqError, UnreachableError
from thenq.core.remotes import failures, messages
from thenq.core.remotes.allowance import Allowance
from thenq.core.remotes.messages import Answer, Beat, Close, Data, Goodbye, Hello, Logged, Open, Pushed
from thenq.core.remotes.remote import Remote
from thenq.system.link import Channel, Link, LinkClosedError, TooLargeError
from thenq.system.ssh import Ssh

CONNECT_SECONDS = 50
# The far side does not begin a request that reaches it later than this.
_BEGIN_SECONDS = 10
_MAX_NOISE_LINES = 1000


class Connection:
    def __init__(self, remote: Remote) -> None:
        self._remote, self._ssh = remote, Ssh(remote, ["remote", "bridge", "--stdio"])
        self.link = Link(self._ssh.wire)
        self.version = self.run = ""
        self.heard_at = time.time()
        self._incoming = self.link.messages(messages.FromFar)
        self._numbers = itertools.count(1)
        self._awaited: dict[int, queue.SimpleQueue[Answer | None]] = {}
        # The far side's clock, less ours. It errs on the early side, by the time that a beat takes.
        self._clock_offset = 0.0

    def greet(self) -> None:
        api_version, self.version = self._read_greeting()
        if api_version != messages.API_VERSION:
            raise failures.of_mismatch(self._remote, api_version)
        if not isinstance(hello := next(self._incoming, None), Hello):
            raise failures.of_exit(self._remote, *self._ssh.end(wait=True))
        self.run, self._clock_offset = hello.run, hello.clock - time.monotonic()
        self.link.start_beating()

    def news(self, allowance: Allowance) -> Iterator[Pushed | Logged | Goodbye]:
        """Until the link ends. It also hands out the answers, so each comes after the changes that it made.

        A machine that sends too much is read more slowly, and that holds it back.
        """
        for message in self._incoming:
            self.heard_at = time.time()
            match message:
                case Beat():
                    self._clock_offset = message.clock - time.monotonic()
                case Answer():
                    if (waiting := self._awaited.pop(message.channel, None)) is not None:
                        waiting.put(message)
                case Data() | Close():
                    self.link.pass_on(message)
                case Pushed() | Logged() | Goodbye():
                    yield message
            if pause := allowance.take(time.monotonic(), time.thread_time()):
                self.link.closed.wait(pause)

    def call(self, method: str, path: str, body: bytes, language: str, seconds: float) -> Answer:
        number, name, deadline = next(self._numbers), self._remote.name, time.monotonic() + seconds
        waiting = self._awaited[number] = queue.SimpleQueue()
        # A file can take long, and changes nothing by arriving late.
        begin_by = None if path.startswith("/link/files/") else self._far_clock() + min(seconds, _BEGIN_SECONDS)
        answer = None
        try:
            self.link.send(Open(number, method, path, body, language, begin_by), seconds)
            answer = waiting.get(timeout=max(deadline - time.monotonic(), 0))
        except TooLargeError:
            raise ThenqError("That is too large to send to {name}. Send less.", name=name) from None
        except (LinkClosedError, TimeoutError, queue.Empty):
            pass
        finally:
            self._awaited.pop(number, None)
        if answer is None and method == "GET":
            raise UnreachableError("{name} did not answer. Try again.", name=name)
        if answer is None:
            raise UnreachableError(
                "{name} did not answer, so it is not known whether that was done. Look before you try again.", name=name
            )
        return answer

    def open(self, path: str, language: str) -> Channel:
        number = next(self._numbers)
        channel = self.link.channel(number)
        self.link.send(Open(number, "GET", path, b"", language, self._far_clock() + _BEGIN_SECONDS, is_socket=True))
        return channel

    def end(self) -> None:
        """For the reading thread. Others close the `link`."""
        self.link.release()
        for waiting in list(self._awaited.values()):
            waiting.put(None)
        self._ssh.end()

    def _far_clock(self) -> float:
        return time.monotonic() + self._clock_offset

    def _read_greeting(self) -> tuple[int, str]:
        deadline, has_ended = time.monotonic() + CONNECT_SECONDS, False
        for _ in range(_MAX_NOISE_LINES):
            try:
                line = self.link.read_line(deadline - time.monotonic())
            except TimeoutError:
                break
            except OSError:
                line = b""
            if versions := messages.versions_in(line):
                return versions
            if has_ended := not line:
                break
        raise failures.of_exit(self._remote, *self._ssh.end(wait=has_ended))
