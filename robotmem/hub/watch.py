"""Long polls. Each process asks the database for itself, so it hears of what any other process writes."""

import asyncio
import hashlib
import json
from collections.abc import Iterable
from contextlib import suppress

import sqlalchemy as sql
from sqlalchemy import Engine
from starlette.concurrency import run_in_threadpool

from robotmem.hub.database import people
from robotmem.hub.ledger import in_batches
from robotmem.protocol.hub import People

POLL_SECONDS = 0.1


class Watch:
    """One query serves all who are waiting."""

    def __init__(self, engine: Engine) -> None:
        self._engine = engine
        self._waiting: dict[asyncio.Event, dict[str, str]] = {}
        self._polling: asyncio.Task[None] | None = None

    async def people(self, covered: list[str], unless: str | None, seconds: float) -> People:
        """The people's versions, as soon as their tag is not `unless` or the time is up."""
        seen = await self._read(covered)
        if seen.tag != unless or not seconds:
            return seen
        changed = asyncio.Event()
        self._waiting[changed] = seen.versions
        if not self._polling or self._polling.done():
            self._polling = asyncio.create_task(self._poll())
        try:
            await asyncio.wait_for(changed.wait(), seconds)
        except TimeoutError:
            return seen
        finally:
            del self._waiting[changed]
        return await self._read(covered)

    async def _read(self, covered: list[str]) -> People:
        versions = await run_in_threadpool(self._versions, covered)
        tag = hashlib.sha256(json.dumps(versions, sort_keys=True).encode()).hexdigest()[:16]
        return People(versions=versions, tag=tag)

    async def _poll(self) -> None:
        while waiting := dict(self._waiting):
            now: dict[str, str] = {}
            # After a failure everyone is woken, and each one's own read reports it.
            with suppress(sql.exc.SQLAlchemyError):
                now = await run_in_threadpool(self._versions, {person for seen in waiting.values() for person in seen})
            for changed, seen in waiting.items():
                if not seen.items() <= now.items():
                    changed.set()
            await asyncio.sleep(POLL_SECONDS)

    def _versions(self, covered: Iterable[str]) -> dict[str, str]:
        query = sql.select(people.c.person, people.c.version)
        with self._engine.connect() as db:
            return {
                person: version
                for batch in in_batches(covered)
                for person, version in db.execute(query.where(people.c.person.in_(batch)))
            }
