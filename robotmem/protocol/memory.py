"""Operations that write, review and erase a person's memory."""

from datetime import datetime
from typing import Literal, Self

from pydantic import Field, StrictBool, model_validator

from robotmem.protocol.envelope import MAX_BATCH, Done, Output, PersonId, PersonRequest, Request
from robotmem.protocol.shapes import Kind, LearnedKind, Memory, MemoryStatus, Moment, Name, Turn, Words, Zone


class Pending(Output):
    """Background jobs left."""

    index: int
    """Memories waiting for their vector."""
    learn: int
    """Turns and conversations waiting to be learned from."""


class SyncState(Output):
    """How far the person's memory agrees with the hub."""

    last_success: datetime | None
    """When both sides last agreed."""
    backlog: int
    """Changes that the hub has not yet acknowledged."""


class StatusReply(Output):
    version: str
    """The release of robotmem."""
    ready: bool
    """True once each model has loaded or failed. Requests are answered before that."""
    pending: Pending
    """Background jobs left."""
    indexed: int
    """Turns that have a vector."""
    eligible: int
    """Turns that can have one."""
    llm: Literal["ready", "starting", "off", "failed"]
    """The state of the LLM worker."""
    embedder: Literal["ready", "starting", "failed"]
    """Without the embedder, search is by keyword alone."""
    learn_failures: int = 0
    """Learning jobs whose last generation failed or was malformed."""
    consent: bool | None = None
    """With `person`: whether their memory is on."""
    name: str | None = None
    """With `person`: their name."""
    timezone: str | None = None
    """With `person`: their time zone."""
    sync: SyncState | None = None
    """With `person`, once they have been synced."""
    problems: list[str] = Field(default_factory=list)
    """Whatever needs an operator's attention, in words."""


class Status(Request[StatusReply]):
    """Health and progress, for one person or for all who are held in memory."""

    op = "status"
    person: PersonId | None = None
    """Whose progress."""


class ConsentReply(Output):
    enabled: bool
    """Whether memory is on."""
    since: datetime
    """When it was last switched."""


class Consent(PersonRequest[ConsentReply]):
    """Switches a person's memory on or off. It starts off; switching it off hides what was kept and erases nothing."""

    op = "consent"
    enabled: StrictBool
    """On or off."""
    name: Name | None = None
    """What the person is called."""
    timezone: Zone | None = None
    """An IANA name; the device's by default."""


class ObserveReply(Output):
    stored: int
    """New turns and new revisions."""
    duplicates: int
    """Turns that were already there."""
    skipped: int
    """Empty, `tool` and `system` turns, and turns that were forgotten."""


class Observe(PersonRequest[ObserveReply]):
    """Records turns: all of the batch or none, on disk before the reply."""

    op = "observe"
    turns: list[Turn] = Field(max_length=MAX_BATCH)
    """At most 500."""


class MemoryReply(Output):
    memory: Memory
    """The memory as it now stands."""


class Remember(PersonRequest[MemoryReply]):
    """Keeps a memory word for word."""

    op = "remember"
    text: Words
    """What to remember."""
    kind: LearnedKind = "semantic"
    """`self` makes it a standing request, present in every prompt."""
    at: Moment | None = None
    """When it was said; now by default."""
    key: Name | None = None
    """Makes a retry safe: the same key gives the same memory."""


class ListReply(Output):
    memories: list[Memory]
    """Newest first."""
    next: str | None
    """The `cursor` of the next page, if there is one."""


class List(PersonRequest[ListReply]):
    """Pages through what is kept."""

    op = "list"
    kind: Kind | None = None
    """All but `turn` by default."""
    status: MemoryStatus = "active"
    """Turns are listed whatever has become of the facts in them."""
    limit: int = Field(default=100, ge=1, le=1000)
    """The size of a page."""
    cursor: Name | None = None
    """`next` from the page before."""
    at: Moment | None = None
    """The moment by which expiry is judged; now by default."""


class Edit(PersonRequest[MemoryReply]):
    """Rewords a memory or changes its privacy. Learning never overwrites an edit."""

    op = "edit"
    memory: Name
    """The id of a memory or turn."""
    text: Words | None = None
    """The new wording."""
    private: StrictBool | None = None
    """Covers its source turns, the robot's replies that repeat them, and all that was learned from them."""

    @model_validator(mode="after")
    def _changes_something(self) -> Self:
        if self.text is None and self.private is None:
            raise ValueError("give text, private or both")
        return self


class ForgetReply(Output):
    erased: list[str]
    """The ids of all that went, or would go."""


class Forget(PersonRequest[ForgetReply]):
    """Erases memories or turns, with their sources, the robot's replies that repeat them, and all made from them."""

    op = "forget"
    ids: list[Name] = Field(min_length=1, max_length=MAX_BATCH)
    """Of memories or turns."""
    dry_run: StrictBool = False
    """Only say what would go."""


class PurgeReply(Output):
    erased: int
    """How many memories or vectors went."""


class Purge(PersonRequest[PurgeReply]):
    """Erases in bulk."""

    op = "purge"
    scope: Literal["memories", "index", "everything"]
    """`memories`: all but the turns, which are never learned from again. `index`: the vectors, until `reindex`.
    `everything`: the person, with their consent."""
    confirm: StrictBool
    """Must be true."""

    @model_validator(mode="after")
    def _confirmed(self) -> Self:
        if not self.confirm:
            raise ValueError("confirm: must be true")
        return self


class Reindex(PersonRequest[Done]):
    """Embeds everything again, in the background."""

    op = "reindex"
