"""The client for asyncio."""

import asyncio
from collections.abc import Callable, Coroutine
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import Any, Concatenate, ParamSpec, Self, TypeVar

from robotmem.client.blocking import Client
from robotmem.protocol.envelope import ReplyT, Request
from robotmem.protocol.recall import ContextReply

P = ParamSpec("P")
T = TypeVar("T")


def _method(
    blocking: Callable[Concatenate[Client, P], T],
) -> Callable[Concatenate["AsyncClient", P], Coroutine[Any, Any, T]]:
    async def call(client: "AsyncClient", /, *args: P.args, **fields: P.kwargs) -> T:
        return await _run(client._slow, partial(blocking, client._client, *args, **fields))

    call.__doc__ = blocking.__doc__
    return call


async def _run(threads: ThreadPoolExecutor, call: Callable[[], T]) -> T:
    return await asyncio.get_running_loop().run_in_executor(threads, call)


class AsyncClient:
    """`Client`, with every method awaitable and the same promises."""

    def __init__(self, socket: str | None = None, timeout: float = 60.0) -> None:
        self._client = Client(socket, timeout)
        self.address = self._client.address
        # Speech has threads of its own, so that waiting writes cannot use them all up.
        self._speech = ThreadPoolExecutor(32, "robotmem-speech")
        self._slow = ThreadPoolExecutor(8, "robotmem")

    status = _method(Client.status)
    consent = _method(Client.consent)
    observe = _method(Client.observe)
    search = _method(Client.search)
    remember = _method(Client.remember)
    list = _method(Client.list)
    edit = _method(Client.edit)
    forget = _method(Client.forget)
    purge = _method(Client.purge)
    reindex = _method(Client.reindex)
    reassign = _method(Client.reassign)
    end_conversation = _method(Client.end_conversation)
    consolidate = _method(Client.consolidate)
    graph = _method(Client.graph)

    async def context(self, person: str | None, text: str, **fields: Any) -> ContextReply:
        """What to have in mind for this utterance. Empty and `degraded` if the daemon is down, late or refuses."""
        return await _run(self._speech, partial(self._client.context, person, text, **fields))

    async def prefetch(self, person: str | None, text: str, **fields: Any) -> None:
        """Starts the search on a partial transcript. It is only a hint, so failure is silent."""
        await _run(self._speech, partial(self._client.prefetch, person, text, **fields))

    async def send(self, request: Request[ReplyT], timeout: float | None = None) -> ReplyT:
        """Sends any operation of `robotmem.protocol`."""
        return await _run(self._slow, partial(self._client.send, request, timeout))

    async def close(self) -> None:
        """Waits for the calls in flight, so that no write is dropped."""
        for threads in (self._speech, self._slow):
            await asyncio.to_thread(threads.shutdown)
        self._client.close()

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.close()
