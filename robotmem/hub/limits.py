"""Limits on the size and the rate of requests."""

import time

from starlette.exceptions import HTTPException
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from robotmem.protocol.envelope import MAX_REQUEST_BYTES

BURST_SECONDS = 5


class SizeLimit:
    """Counts a body as it arrives, since its declared length may be missing or untrue."""

    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        size = 0

        async def counted() -> Message:
            nonlocal size
            message = await receive()
            size += len(message.get("body", b""))
            if size > MAX_REQUEST_BYTES:
                raise HTTPException(413, f"a request may have at most {MAX_REQUEST_BYTES} bytes")
            return message

        await self._app(scope, counted, send)


class RateLimit:
    """Allows each key a steady rate, and a few seconds' worth at once."""

    def __init__(self, per_second: float) -> None:
        self._interval = 1 / per_second
        self._paid_until: dict[str, float] = {}

    def wait(self, key: str) -> float:
        """Counts a request and returns 0, or returns the seconds until one will be allowed."""
        now = time.monotonic()
        paid_until = max(self._paid_until.get(key, now), now)
        if (early := paid_until - now - BURST_SECONDS) > 0:
            return early
        self._paid_until[key] = paid_until + self._interval
        return 0
