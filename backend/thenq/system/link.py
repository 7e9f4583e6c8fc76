"""One end of the link between two thenqs: each message is MessagePack, after its length in four bytes."""

import contextlib
import queue
import socket
import threading
import time
from collections.abc import Iterator
from typing import Any

import msgspec

from thenq.core.remotes.messages import Beat, Close, Data, Message

MAX_MESSAGE_BYTES = 48 << 20
BEAT_SECONDS = 5
SILENCE_SECONDS = 15
# A terminal sends no more than the page has drawn, so a channel that gets this far ahead is not one.
_MAX_UNREAD_BYTES, _MAX_UNREAD_MESSAGES = 4 << 20, 100_000
_CHUNK_BYTES = 1 << 16
_MAX_LINE_BYTES = 1 << 16


class LinkClosedError(ConnectionError):
    pass


class TooLargeError(ValueError):
    pass


class Link:
    """Any thread may send, and one reads. It closes when nothing has moved for a while."""

    def __init__(self, wire: socket.socket) -> None:
        self._wire, self._input = wire, wire.makefile("rb")
        self._sending = threading.Lock()
        self._channels: dict[int, Channel] = {}
        self.closed = threading.Event()
        wire.settimeout(SILENCE_SECONDS)

    def read_line(self, seconds: float) -> bytes:
        """Before the first message."""
        self._wire.settimeout(max(seconds, 0.001))
        line = self._input.readline(_MAX_LINE_BYTES)
        self._wire.settimeout(SILENCE_SECONDS)
        return line

    def messages(self, kinds: Any) -> Iterator[Any]:
        """Until the link ends. Raises `TooLargeError`, or what `MALFORMED` lists, for what is not one of `kinds`."""
        decoder = msgspec.msgpack.Decoder(kinds)
        while (head := self._read(4)) is not None:
            if (size := int.from_bytes(head)) > MAX_MESSAGE_BYTES:
                raise TooLargeError
            if (packed := self._read(size)) is None:
                return
            yield decoder.decode(packed)

    def send(self, message: Message, seconds: float = -1) -> None:
        """Raises `TimeoutError` if others have kept the link busy for `seconds`. Nothing was sent then."""
        packed = msgspec.msgpack.encode(message)
        if len(packed) > MAX_MESSAGE_BYTES:
            raise TooLargeError
        if not self._sending.acquire(timeout=seconds):
            raise TimeoutError
        try:
            # Not `sendall`, whose time limit is for the whole: a large file on a slow link is no silence.
            rest = memoryview(len(packed).to_bytes(4) + packed)
            while rest:
                rest = rest[self._wire.send(rest[:_CHUNK_BYTES]) :]
        except OSError:
            self.close()
            raise LinkClosedError from None
        finally:
            self._sending.release()

    def start_beating(self) -> None:
        def beat() -> None:
            with contextlib.suppress(LinkClosedError):
                while not self.closed.wait(BEAT_SECONDS):
                    self.send(Beat(time.monotonic()))

        threading.Thread(target=beat, name="beat", daemon=True).start()

    def channel(self, number: int) -> "Channel":
        channel = self._channels[number] = Channel(self, number)
        if self.closed.is_set():
            channel.end()
        return channel

    def pass_on(self, message: Data | Close) -> None:
        if (channel := self._channels.get(message.channel)) and (
            isinstance(message, Close) or not channel.take(message)
        ):
            self.forget(message.channel)

    def forget(self, number: int) -> None:
        if channel := self._channels.pop(number, None):
            channel.end()

    def close(self) -> None:
        self.closed.set()
        with contextlib.suppress(OSError):
            self._wire.shutdown(socket.SHUT_RDWR)
        for number in list(self._channels):
            self.forget(number)

    def release(self) -> None:
        """For the reading thread, at its end."""
        self.close()
        self._input.close()

    def _read(self, size: int) -> bytes | None:
        try:
            data = self._input.read(size)
        except OSError:
            return None
        return data if len(data) == size and not self.closed.is_set() else None


class Channel:
    """A websocket's messages, through the link."""

    def __init__(self, link: Link, number: int) -> None:
        self._link, self._number = link, number
        self._unread = queue.SimpleQueue[Data | None]()
        # Each has one writer: the link's reader, and this channel's.
        self._taken = self._read = 0
        self.has_ended = False

    def send(self, data: str | bytes) -> None:
        self._link.send(Data(self._number, data.encode() if isinstance(data, str) else data, isinstance(data, str)))

    def receive(self, timeout: float | None = None) -> str | bytes | None:
        try:
            message = self._unread.get(timeout=timeout)
        except queue.Empty:
            return None
        if message is None:
            self.end()
            raise LinkClosedError
        self._read += len(message.data)
        return message.data.decode(errors="replace") if message.is_text else message.data

    def close(self) -> None:
        self._link.forget(self._number)
        with contextlib.suppress(LinkClosedError):
            self._link.send(Close(self._number))

    def take(self, message: Data) -> bool:
        self._taken += len(message.data)
        if self._taken - self._read > _MAX_UNREAD_BYTES or self._unread.qsize() > _MAX_UNREAD_MESSAGES:
            return False
        self._unread.put(message)
        return True

    def end(self) -> None:
        self.has_ended = True
        self._unread.put(None)
