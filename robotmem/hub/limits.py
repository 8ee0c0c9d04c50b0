"""The limit on the rate of requests."""

import time

BURST_SECONDS = 5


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
