"""Joins standard input and output to a hatch. A copy of this is run, with a call added."""

import os
import socket
import sys
import threading
from contextlib import suppress


def relay(port: int, secret: str) -> None:
    link = socket.create_connection(("127.0.0.1", port))
    link.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    link.sendall(f"{secret}\n".encode())

    def send() -> None:
        with suppress(OSError):
            while data := os.read(0, 2**16):
                link.sendall(data)
            link.shutdown(socket.SHUT_WR)

    threading.Thread(target=send, daemon=True).start()
    with suppress(OSError):
        while data := link.recv(2**16):
            sys.stdout.buffer.write(data)
            sys.stdout.buffer.flush()
