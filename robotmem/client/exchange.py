"""What a client does around a request, apart from the waiting."""

import logging
import os
from collections.abc import Callable
from typing import Any, ParamSpec, cast

import zmq
from pydantic import ValidationError

from robotmem.config import socket_path
from robotmem.errors import RobotmemError
from robotmem.protocol.envelope import ReplyT, Request, RequestError, refusal
from robotmem.protocol.learning import Consolidate
from robotmem.protocol.recall import Context, ContextReply, Prefetch

log = logging.getLogger("robotmem.client")

# The daemon's deadline starts when a request arrives, so its reply needs a moment to travel back.
TRANSIT_SECONDS = 0.005
CONNECT_SECONDS = 2.0
CONSOLIDATE_SECONDS = 24 * 3600.0

P = ParamSpec("P")


class DaemonUnavailable(RobotmemError):
    """No reply came in time. A write may or may not have happened; sending it again is safe."""


def connect(address: str) -> zmq.Socket[bytes]:
    socket: zmq.Socket[bytes] = zmq.Context.instance().socket(zmq.DEALER)
    socket.setsockopt(zmq.LINGER, 0)
    # Otherwise requests made while the daemon is down would all arrive, stale, when it starts.
    socket.setsockopt(zmq.IMMEDIATE, 1)
    socket.connect(address)
    return socket


def build(operation: Callable[P, Request[ReplyT]], *args: P.args, **fields: P.kwargs) -> Request[ReplyT]:
    """Refuses a bad request in the words that the daemon would use."""
    try:
        return operation(*args, **fields)
    except ValidationError as error:
        raise refusal(error) from None


def patience(request: Request[Any], timeout: float) -> float:
    """How many seconds to wait for the reply."""
    if isinstance(request, Context):
        return request.budget_ms / 1000 + TRANSIT_SECONDS
    if isinstance(request, Prefetch):
        return TRANSIT_SECONDS
    return CONSOLIDATE_SECONDS if isinstance(request, Consolidate) else timeout


def not_listening(address: str) -> DaemonUnavailable:
    path = socket_path(address)
    nearest = next(place for place in (path, *path.parents) if os.access(place, os.F_OK))
    if not os.access(nearest, os.W_OK if nearest == path else os.X_OK):
        return DaemonUnavailable(
            f"no permission to use {address}; run as the daemon's user, or join the socket's group"
        )
    return DaemonUnavailable(f"no daemon is listening at {address}; start one with `robotmem serve`")


def unpack(request: Request[ReplyT], fields: dict[str, Any]) -> ReplyT:
    if not fields["ok"]:
        raise RequestError(fields["error"]["code"], fields["error"]["message"])
    return cast(ReplyT, request.reply.model_validate(fields))


def without_daemon(error: Exception) -> ContextReply:
    log.warning("context.degraded cause=%s", error)
    return ContextReply.without("daemon")
