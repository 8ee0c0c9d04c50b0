"""The time that a `context` request has, and what to answer if it runs out."""

import time
from collections.abc import Callable

from robotmem.protocol.recall import ContextReply

# The loop may have to wait for the interpreter before it can send, so it starts a little early.
MARGIN_SHARE = 0.1
LONGEST_MARGIN_SECONDS = 0.02


class Budget:
    def __init__(self, received: float, milliseconds: float, fallback: Callable[[], ContextReply]) -> None:
        seconds = milliseconds / 1000
        self.due = received + seconds - min(seconds * MARGIN_SHARE, LONGEST_MARGIN_SECONDS)
        self.fallback = fallback
        """Gives the reply for when the time is up, without waiting. A stage may replace it with a better one."""

    @property
    def best(self) -> ContextReply:
        return self.fallback()

    @property
    def left(self) -> float:
        return self.due - time.monotonic()
