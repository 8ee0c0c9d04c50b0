"""Which function answers each operation, and in which lane."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar

from robotmem.daemon.lanes import Lane
from robotmem.protocol.envelope import Output, Request

if TYPE_CHECKING:
    from robotmem.daemon.service import Daemon

RequestT = TypeVar("RequestT", bound=Request[Any])
Handler = Callable[["Daemon", RequestT], Output]


class Route(NamedTuple):
    handler: Handler[Any]
    lane: Lane


ROUTES: dict[str, Route] = {}


def handles(operation: type[RequestT], lane: Lane) -> Callable[[Handler[RequestT]], Handler[RequestT]]:
    def register(handler: Handler[RequestT]) -> Handler[RequestT]:
        ROUTES[operation.op] = Route(handler, lane)
        return handler

    return register
