"""The client for threads."""

import time
from collections.abc import Callable
from contextlib import suppress
from itertools import count
from queue import Empty, LifoQueue
from typing import Any, Concatenate, ParamSpec, Self

import zmq
from pydantic_core import from_json

from robotmem.client import exchange
from robotmem.config import load_settings
from robotmem.errors import RobotmemError
from robotmem.protocol import learning, memory, recall
from robotmem.protocol.envelope import ReplyT, Request, request_frame

P = ParamSpec("P")


def _method(operation: Callable[P, Request[ReplyT]]) -> Callable[Concatenate["Client", P], ReplyT]:
    def call(client: "Client", /, *args: P.args, **fields: P.kwargs) -> ReplyT:
        return client.send(exchange.build(operation, *args, **fields))

    call.__doc__ = operation.__doc__
    return call


class Client:
    """Talks to the daemon; safe to share between threads.

    Each method takes its operation's fields as keywords. `context` and `prefetch` never raise and never outlast
    their budget. The others raise `RequestError` when refused, and `DaemonUnavailable` after `timeout` seconds.
    """

    def __init__(self, socket: str | None = None, timeout: float = 60.0) -> None:
        self.address = load_settings(socket=socket).socket
        self.timeout = timeout
        self._ids = count()
        # One socket for each call in flight, so that a slow write never stands before a `context`.
        self._idle: LifoQueue[zmq.Socket[bytes]] = LifoQueue()
        self._idle.put(exchange.connect(self.address))

    status = _method(memory.Status)
    consent = _method(memory.Consent)
    observe = _method(memory.Observe)
    search = _method(recall.Search)
    remember = _method(memory.Remember)
    list = _method(memory.List)
    edit = _method(memory.Edit)
    forget = _method(memory.Forget)
    purge = _method(memory.Purge)
    reindex = _method(memory.Reindex)
    reassign = _method(learning.Reassign)
    end_conversation = _method(recall.EndConversation)
    consolidate = _method(learning.Consolidate)
    graph = _method(learning.Graph)

    def context(self, person: str | None, text: str, **fields: Any) -> recall.ContextReply:
        """What to have in mind for this utterance. Empty and `degraded` if the daemon is down, late or refuses."""
        try:
            return self.send(exchange.build(recall.Context, person=person, text=text, **fields))
        except RobotmemError as error:
            return exchange.without_daemon(error)

    def prefetch(self, person: str | None, text: str, **fields: Any) -> None:
        """Starts the search on a partial transcript. It is only a hint, so failure is silent."""
        if person is not None:
            with suppress(RobotmemError):
                self.send(exchange.build(recall.Prefetch, person=person, text=text, **fields))

    def send(self, request: Request[ReplyT], timeout: float | None = None) -> ReplyT:
        """Sends any operation of `robotmem.protocol`."""
        seconds = timeout or exchange.patience(request, self.timeout)
        try:
            socket = self._idle.get_nowait()
        except Empty:
            socket = exchange.connect(self.address)
        try:
            return exchange.unpack(request, self._round_trip(socket, request, seconds))
        finally:
            self._idle.put(socket)

    def _round_trip(self, socket: zmq.Socket[bytes], request: Request[Any], seconds: float) -> dict[str, Any]:
        deadline, id = time.monotonic() + seconds, next(self._ids)
        frame = request_frame(request, id)
        socket.setsockopt(zmq.SNDTIMEO, int(min(seconds, exchange.CONNECT_SECONDS) * 1000))
        try:
            socket.send(frame)
        except zmq.Again:
            raise exchange.not_listening(self.address) from None
        while (left := deadline - time.monotonic()) > 0:
            if socket.poll(int(min(left, exchange.CONNECT_SECONDS) * 1000)):
                reply: dict[str, Any] = from_json(socket.recv())
                if reply.get("id") == id:  # any other is the late reply to a request that was given up
                    return reply
            elif not socket.poll(0, zmq.POLLOUT):
                raise exchange.not_listening(self.address)
        raise exchange.DaemonUnavailable(f"the daemon at {self.address} did not answer within {seconds:g} s")

    def close(self) -> None:
        while not self._idle.empty():
            self._idle.get().close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
