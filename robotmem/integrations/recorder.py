"""Writes turns to the daemon in the background, in order, and through its restarts."""

import asyncio
import logging
import math
import time
from collections import deque
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from typing import Any

from robotmem.client import AsyncClient, DaemonUnavailable
from robotmem.protocol.envelope import RequestError

log = logging.getLogger("robotmem.recorder")

MAX_WAITING = 1000
_LONGEST_PAUSE = 5.0
_FRESH_SECONDS = 1.0


@dataclass
class Spoken:
    turn: dict[str, Any]
    moment: float = field(default_factory=time.monotonic)


class Recorder:
    def __init__(self, client: AsyncClient) -> None:
        self._client = client
        self._waiting: deque[tuple[str, Spoken]] = deque()
        self._writer: asyncio.Task[None] | None = None
        self._latest = -math.inf  # the latest moment that a written turn can have
        self._latest_at = datetime.min.replace(tzinfo=UTC)

    def record(self, person: str, spoken: Spoken) -> None:
        if len(self._waiting) >= MAX_WAITING:
            log.error("turn.dropped cause=backlog")
            return
        self._waiting.append((person, spoken))
        if self._writer is None or self._writer.done():
            self._writer = asyncio.create_task(self._write_all())

    async def flush(self, seconds: float) -> bool:
        """Whether all was written in time."""
        if self._writer:
            await asyncio.wait([self._writer], timeout=seconds)
        return not self._waiting

    async def close(self, seconds: float) -> bool:
        if await self.flush(seconds):
            return True
        log.error("turn.dropped cause=closing count=%d", len(self._waiting))
        if self._writer:
            self._writer.cancel()
        return False

    async def _write_all(self) -> None:
        pause = 0.1
        while self._waiting:
            if await self._write(*self._waiting[0]):
                self._waiting.popleft()
                pause = 0.1
            else:
                await asyncio.sleep(pause)
                pause = min(2 * pause, _LONGEST_PAUSE)

    def _time_of(self, moment: float) -> datetime:
        """The two clocks are not read at the same instant, which must not swap turns that are a millisecond apart."""
        at = datetime.now(UTC) - timedelta(seconds=time.monotonic() - moment)
        if timedelta(0) <= self._latest_at - at < timedelta(seconds=_FRESH_SECONDS):
            at = self._latest_at + timedelta(milliseconds=1)
        self._latest_at = at
        return at

    async def _write(self, person: str, spoken: Spoken) -> bool:
        """False if it is worth trying again."""
        # The daemon dates a fresh turn itself, because it can correct that if the board's clock was not yet set.
        fresh = time.monotonic() - spoken.moment < _FRESH_SECONDS
        moment = max(spoken.moment, self._latest + 0.001)
        at = None if fresh else self._time_of(moment)
        try:
            reply = await self._client.observe(person=person, turns=[spoken.turn | {"at": at}])  # type: ignore[list-item]
            fresh |= bool(reply.duplicates)  # an attempt that was given up on arrived after all, and was dated then
        except DaemonUnavailable:
            return False
        except RequestError as error:
            if error.code in ("busy", "storage"):
                return False
            if error.code != "no_consent":
                log.error("turn.dropped cause=%s", error.code)
        finally:
            self._latest = time.monotonic() if fresh else moment
        return True
