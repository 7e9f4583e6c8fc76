"""A close frame is the last that a page gets, whichever side closes."""

import socket
import threading

import pytest
from simple_websocket import Server

from thenq.server.sockets import hang_up, keep_frames_in_order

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
        connection = Server({"werkzeug.socket": wire, **HANDSHAKE})
        keep_frames_in_order(connection)
        (sender := threading.Thread(target=connection.send, args=(b"output",))).start()
        assert wire.encoded.wait(30)
        page.sendall(PAGE_CLOSES) if closer == "page" else hang_up(connection)
        sender.join()
        connection.thread.join()
        assert wire.frames == [DATA, CLOSE]
