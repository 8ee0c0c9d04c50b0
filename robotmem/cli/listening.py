"""The port of an HTTP server. It is opened before uvicorn starts, so that a failure is one plain line."""

import socket

from robotmem.cli.common import explaining

SHUTDOWN_SECONDS = 2


def listen(host: str, port: int) -> socket.socket:
    with explaining(f"cannot listen on {host} port {port}"):
        listener = socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    # Otherwise each reply's body waits 40 ms for its head to be acknowledged.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def address(host: str, port: int, secure: bool = False) -> str:
    return f"{'https' if secure else 'http'}://{f'[{host}]' if ':' in host else host}:{port}/"
