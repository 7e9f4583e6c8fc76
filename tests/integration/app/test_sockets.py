"""A close frame is the last that a page gets, whichever side closes."""

import socket
import threading

import pytest
from simple_websocket import ConnectionClosed

from thenq.server.sockets import WebSocket

DATA, CLOSE = 0x82, 0x88
# Masked with zeros, and with no reason.
PAGE_CLOSES = bytes([CLOSE, 0x80, 0, 0, 0, 0])
HANDSHAKE = {
    "HTTP_HOST": "localhost",
    "HTTP_CONNECTION": "Upgrade",
    "HTTP_UPGRADE": "websocket",
    "HTTP_SEC_WEBSOCKET_KEY": "AAAAAAAAAAAAAAAAAAAAAA==",
    "HTTP_SEC_WEBSOCKET_VERSION": "13",
}


class SlowToWrite(socket.socket):
    """Lets a close frame overtake a data frame that is encoded already, if the connection allows that."""

    def __init__(self, fileno):
        super().__init__(fileno=fileno)
        self.frames, self.encoded, self.close_written = [], threading.Event(), threading.Event()

    def sendall(self, data):
        if data[0] == DATA:
            self.encoded.set()
            self.close_written.wait(0.3)
        if data[0] in (DATA, CLOSE):
            self.frames.append(data[0])
        if data[0] == CLOSE:
            self.close_written.set()


@pytest.mark.parametrize("closer", ["page", "server"])
def test_no_data_follows_the_close(closer):
    page, ours = socket.socketpair()
    with page, SlowToWrite(ours.detach()) as wire:
        connection = WebSocket({"werkzeug.socket": wire, **HANDSHAKE})
        (sender := threading.Thread(target=connection.send, args=(b"output",))).start()
        assert wire.encoded.wait(30)
        page.sendall(PAGE_CLOSES) if closer == "page" else connection.close()
        sender.join()
        assert wire.close_written.wait(30)
        assert wire.frames == [DATA, CLOSE]


def test_the_pages_close_is_answered_before_the_server_hangs_up():
    page, ours = socket.socketpair()
    with page, ours, page.makefile("rb") as received:
        connection = WebSocket({"werkzeug.socket": ours, **HANDSHAKE})
        page.sendall(PAGE_CLOSES)
        with pytest.raises(ConnectionClosed):
            connection.receive()
        connection.close()
        assert received.read().partition(b"\r\n\r\n")[2] == bytes([CLOSE, 0])
