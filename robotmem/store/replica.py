"""A replica's side of an exchange with the hub."""

from collections.abc import Callable
from dataclasses import dataclass, field

import apsw

from robotmem.protocol.hub import Offer
from robotmem.protocol.standing import ACTS, Standing
from robotmem.protocol.sync import SyncApply, SyncApplyReply, SyncOfferReply
from robotmem.store import replica_inbox, replica_outbox, replica_standing
from robotmem.store.records import Record


@dataclass
class Applied:
    reply: SyncApplyReply
    fresh: list[Record] = field(default_factory=list)
    new_epoch: str | None = None
    """Set when the person was purged elsewhere, and the store is to be replaced."""


def empty_offer() -> SyncOfferReply:
    """For someone who has no store."""
    return SyncOfferReply(offer=Offer(standing=Standing()), basis=replica_standing.basis(Standing(), None), receipt=[])


def offer(db: apsw.Connection) -> SyncOfferReply:
    changes, receipt = replica_outbox.page(db)
    offered = Offer(standing=replica_standing.read(db), cursor=replica_outbox.cursor(db), changes=changes)
    return SyncOfferReply(
        offer=offered, basis=replica_standing.basis(offered.standing, offered.cursor), receipt=receipt
    )


def apply(db: apsw.Connection, request: SyncApply, now: float, give_way: Callable[[], None]) -> Applied:
    """An answer that holds nothing new writes nothing, which spares the flash."""
    answer, old, cursor = request.answer, replica_standing.read(db), replica_outbox.cursor(db)
    if request.basis != replica_standing.basis(old, cursor):
        return Applied(SyncApplyReply(agreed=False))
    if (new := replica_standing.merged(db, answer.standing)) is None:
        epoch = ACTS.dump_json(old.merged(answer.standing).epoch).decode()
        return Applied(SyncApplyReply(agreed=False), new_epoch=epoch)
    written = db.total_changes()
    withdrawn = replica_standing.first_news_of_withdrawal(db, new)
    if new != old:
        replica_standing.write(db, request.person, new)
    if answer.cursor != cursor:
        db.execute("UPDATE replica SET cursor = ?", (answer.cursor,))
    if answer.outcome == "start":
        replica_outbox.queue_everything(db, unsent=cursor is None)
    elif answer.outcome == "accepted":
        replica_outbox.acknowledge(db, request.receipt)
    if withdrawn:
        replica_standing.erase_unsent(db, withdrawn)
    fresh = replica_inbox.apply(db, answer.changes, give_way)
    backlog = replica_outbox.backlog(db)
    if answer.outcome != "accepted" or answer.remaining or backlog:
        return Applied(SyncApplyReply(agreed=False, backlog=backlog), fresh)
    if db.total_changes() != written:
        db.execute("UPDATE replica SET last_success = ?", (now,))
    return Applied(SyncApplyReply(agreed=True, basis=replica_standing.basis(new, answer.cursor)), fresh)


def last_success(db: apsw.Connection) -> float | None:
    found: float | None = db.execute("SELECT last_success FROM replica").get
    return found
