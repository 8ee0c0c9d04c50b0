"""Talks to the daemon without the client's checks."""

import json
from contextlib import contextmanager

import pytest
import zmq

from robotmem.protocol import RequestError


@contextmanager
def connected(daemon, kind=zmq.DEALER, **options):
    with zmq.Context.instance().socket(kind) as socket:
        for name, value in ({"LINGER": 0, "RCVTIMEO": 120_000} | options).items():
            socket.setsockopt(getattr(zmq, name), value)
        socket.connect(daemon.socket)
        yield socket


def exchange(socket, request):
    socket.send(request if isinstance(request, bytes) else json.dumps(request).encode())
    return socket.recv_json()


@contextmanager
def refused(code, naming=""):
    with pytest.raises(RequestError) as caught:
        yield
    assert caught.value.code == code, caught.value.message
    assert naming in caught.value.message
