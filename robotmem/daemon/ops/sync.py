"""Operations through which `robotmem sync` reads and writes a replica. None makes a person count as active."""

import time
from collections.abc import Callable
from contextlib import nullcontext

from robotmem.daemon.lanes import Lane
from robotmem.daemon.people import Person
from robotmem.daemon.routing import handles
from robotmem.daemon.service import Daemon
from robotmem.protocol import sync as op
from robotmem.protocol.memory import SyncState
from robotmem.protocol.standing import Standing
from robotmem.store import replica, replica_outbox

GIVE_WAY_SECONDS = 0.3


@handles(op.SyncOffer, Lane.READ)
def offer(daemon: Daemon, request: op.SyncOffer) -> op.SyncOfferReply:
    daemon.pace.give_way()
    with daemon.people.find(request.person, active=False) as person:
        if not person:
            return replica.empty_offer()
        with person.store.reading() as db:
            return replica.offer(db)


@handles(op.SyncApply, Lane.WRITE)
def apply(daemon: Daemon, request: op.SyncApply) -> op.SyncApplyReply:
    if request.answer.standing == Standing() and request.basis == replica.empty_offer().basis:
        return op.SyncApplyReply(agreed=True, basis=request.basis)  # neither side knows them, so no file is made
    daemon.pace.give_way()
    now = daemon.clock.now()
    # Erasures and withdrawals must get through on a full disk.
    room = nullcontext() if request.answer.changes.sources else daemon.people.reserve.lent()
    with daemon.people.create(request.person, active=False) as person:
        with room, person.store.transaction() as db:
            applied = replica.apply(db, request, now, _giving_way(daemon, person))
        if applied.fresh:
            daemon.learning.heard(person, applied.fresh)
    if applied.new_epoch:
        daemon.people.destroy(request.person, applied.new_epoch)
    if applied.reply.agreed:
        daemon.replication.last_success[request.person] = now
    return applied.reply


def _giving_way(daemon: Daemon, person: Person) -> Callable[[], None]:
    """Pauses a page for speech, but not for long: the person's own writes, and loading them, wait for the page."""
    until = time.monotonic() + GIVE_WAY_SECONDS

    def give_way() -> None:
        if person.mind.loaded and time.monotonic() < until:
            daemon.pace.give_way()

    return give_way


@handles(op.SyncWatch, Lane.READ)
def watch(daemon: Daemon, request: op.SyncWatch) -> op.SyncWatchReply:
    changed, stamp = daemon.replication.changed(request.since)
    if changed is not None:
        daemon.replication.last_success |= dict.fromkeys(set(request.agreed) - set(changed), daemon.clock.now())
    return op.SyncWatchReply(changed=changed, stamp=stamp)


def sync_state(daemon: Daemon, person: Person) -> SyncState | None:
    with person.store.reading() as db:
        if replica_outbox.cursor(db) is None:
            return None
        last = daemon.replication.last_success.get(person.id) or replica.last_success(db)
        return SyncState(last_success=person.profile.local(last) if last else None, backlog=replica_outbox.backlog(db))
