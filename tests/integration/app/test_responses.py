"""How the backend's answers leave it."""

import socket
import struct
from urllib.parse import urlsplit

# Of `tcpi_data_segs_in`, in Linux's `struct tcp_info`.
DATA_SEGMENTS_OFFSET = 152


def ask(world, line, *headers):
    address = urlsplit(world.url)
    connection = socket.create_connection((address.hostname, address.port), 30)
    own = (f"Host: {address.netloc}", f"Authorization: Bearer {address.query.partition('=')[2]}")
    connection.sendall("\r\n".join([f"{line} HTTP/1.1", *own, *headers, "", ""]).encode())
    return connection


def test_head_and_body_leave_together_so_a_kill_cannot_part_them(served):
    with ask(served, "GET /api/state") as connection, connection.makefile("rb") as answer:
        assert answer.read().endswith(b"}")
        info = connection.getsockopt(socket.IPPROTO_TCP, socket.TCP_INFO, 256)
    assert struct.unpack_from("I", info, DATA_SEGMENTS_OFFSET) == (1,)


def test_a_client_that_waits_for_leave_to_send_gets_it(served):
    body = b'{"text": "Large"}'
    with ask(served, "POST /api/notes", f"Content-Length: {len(body)}", "Expect: 100-continue") as connection:
        assert connection.recv(100).startswith(b"HTTP/1.1 100")
        connection.sendall(body)
        with connection.makefile("rb") as answer:
            assert b"HTTP/1.1 200" in answer.read()


def test_a_caller_that_hangs_up_leaves_nothing_in_the_log(served):
    for _ in range(20):
        with ask(served, "GET /api/state") as connection:
            connection.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))
    served.thenq("quit")
    assert "Error" not in (served.home / "backend.log").read_text()
