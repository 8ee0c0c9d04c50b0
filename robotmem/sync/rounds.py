"""Brings people into agreement with the hub, one page at a time."""

import logging
import time
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeVar

from robotmem.client import Client
from robotmem.errors import RobotmemError
from robotmem.protocol.envelope import RequestError
from robotmem.protocol.sync import SyncApply, SyncOffer
from robotmem.sync import network
from robotmem.sync.hub_client import HubClient, HubRefused

log = logging.getLogger(__name__)

ATTEMPTS = 5
T = TypeVar("T")


@dataclass
class Tally:
    """How one person's sync stands."""

    person: str
    sent: int = 0
    received: int = 0
    left: int = 0
    version: str | None = None
    """The hub's version when both sides last agreed, unless a difference has been seen since."""
    basis: str | None = None


def step(daemon: Client, hub: HubClient, tally: Tally) -> bool:
    """One exchange, unless neither side has changed. True when both agree. It can be cut off at any point."""
    page = daemon.send(SyncOffer(person=tally.person))
    if tally.version and tally.basis == page.basis and not page.receipt:
        return True
    tally.version = None
    answer = hub.exchange(tally.person, page.offer)
    applied = daemon.send(SyncApply(person=tally.person, basis=page.basis, receipt=page.receipt, answer=answer))
    if answer.outcome == "start" and page.offer.cursor and answer.standing.epoch == page.offer.standing.epoch:
        log.warning("sync.repairing cause=the hub has lost changes, so all are being offered again")
    if answer.outcome == "accepted":
        tally.sent += len(page.receipt)
        tally.received += answer.changes.count
    tally.left = answer.remaining + applied.backlog
    if applied.agreed:
        tally.version, tally.basis = answer.version, applied.basis
    return applied.agreed


def sync_once(daemon: Client, hub: HubClient, on_page: Callable[[list[Tally]], None] | None = None) -> list[Tally]:
    """Syncs all whom the token covers, a page each in turn. One person's damaged store does not stop the others."""
    tallies = [Tally(person) for person in _patiently(hub.people).versions]
    waiting, failures = deque(tallies), []
    while waiting:
        tally = waiting.popleft()
        try:
            if not _patiently(step, daemon, hub, tally):
                waiting.append(tally)
        except (RequestError, HubRefused) as error:
            failures.append(f"{tally.person!r}: {error}")
        if on_page:
            on_page(tallies)
    if failures:
        raise RobotmemError(f"could not sync {'; '.join(failures)}")
    return tallies


def _patiently(call: Callable[..., T], *arguments: object) -> T:
    for failures in range(1, ATTEMPTS):
        try:
            return call(*arguments)
        except network.Unreachable as error:
            time.sleep(max(error.retry_after, network.delay(failures)))
        except RequestError as error:
            if error.code != "busy":
                raise
            time.sleep(network.delay(failures))
    return call(*arguments)
