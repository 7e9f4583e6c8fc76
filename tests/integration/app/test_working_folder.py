"""The working folder belongs to all threads, so none of them may change it."""

import os
import socket
from concurrent.futures import ThreadPoolExecutor

import pytest

from thenq.system.process import private_socket


@pytest.mark.parametrize("data", ["short", "long" * 30])
def test_another_thread_keeps_its_folder_while_the_socket_is_bound_and_reached(world, monkeypatch, data):
    monkeypatch.setenv("XDG_DATA_HOME", str(world.home / data))
    monkeypatch.chdir(world.home)
    seen = []

    def look_from_another_thread():
        with ThreadPoolExecutor(1) as other:
            seen.append(other.submit(os.getcwd).result())

    class Interrupted(socket.socket):
        def bind(self, address):
            look_from_another_thread()
            super().bind(address)

        def connect(self, address):
            look_from_another_thread()
            super().connect(address)

    monkeypatch.setattr(socket, "socket", Interrupted)
    with private_socket.listen(1) as listener, private_socket.connect(30) as caller, listener.accept()[0] as callee:
        caller.sendall(b"?")
        assert callee.recv(1) == b"?"
    assert private_socket.path().is_socket()
    assert seen == [str(world.home)] * 2
