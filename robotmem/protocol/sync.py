"""Operations through which `robotmem sync` reads and writes a replica."""

from pydantic import Field

from robotmem.protocol.envelope import MAX_BATCH, Output, PersonId, PersonRequest, Request
from robotmem.protocol.hub import Answer, Offer
from robotmem.protocol.shapes import Name


class SyncOfferReply(Output):
    offer: Offer
    """What to send to the hub."""
    basis: str
    """Stands for the offer's standing and cursor."""
    receipt: list[int]
    """Stands for the offer's changes."""


class SyncOffer(PersonRequest[SyncOfferReply]):
    """Reads the next page of what the hub has not acknowledged. Changes nothing."""

    op = "sync_offer"


class SyncApplyReply(Output):
    agreed: bool
    """Whether both sides now agree. If not, make another offer."""
    backlog: int = 0
    """Changes still to be offered."""
    basis: str | None = None
    """Once agreed, the `basis` that offers will have until consent or the profile changes."""


class SyncApply(PersonRequest[SyncApplyReply]):
    """Applies the hub's answer: all of it, or none if the offer's `basis` no longer holds."""

    op = "sync_apply"
    basis: Name
    """From `sync_offer`."""
    receipt: list[int] = Field(max_length=MAX_BATCH)
    """From `sync_offer`."""
    answer: Answer
    """From the hub."""


class SyncWatchReply(Output):
    changed: list[str] | None
    """The people whose stores were written to. Null if it could be anyone, as after a restart."""
    stamp: str
    """The next request's `since`."""


class SyncWatch(Request[SyncWatchReply]):
    """Says whose stores have changed, without opening any."""

    op = "sync_watch"
    since: Name | None = None
    """`stamp` from the last reply."""
    agreed: list[PersonId] = Field(default_factory=list)
    """People for whom the hub has just confirmed that it has nothing new; `status` shows it as a success."""
