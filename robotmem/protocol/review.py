"""Operations through which a person sees and controls their memory. They work with or without consent."""

from datetime import date, datetime
from typing import Annotated, Literal

from pydantic import Field, StrictBool

from robotmem.protocol.envelope import MAX_BATCH, Done, Output, PersonRequest, Request
from robotmem.protocol.shapes import Channel, CoreFact, Kind, LearnedKind, Memory, MemoryStatus, Name, Verdict

MAX_PAGE = 1000

Day = Annotated[date, Field(ge=date(1900, 1, 1), lt=date(3000, 1, 1))]


class KnownPerson(Output):
    """Someone who has given or refused consent."""

    id: str
    """What other operations take as `person`."""
    name: str | None
    """What they are called."""
    consent: bool
    """Whether their memory is on."""


class PeopleReply(Output):
    people: list[KnownPerson]
    """By name."""


class People(Request[PeopleReply]):
    """Lists everyone for whom something is kept."""

    op = "people"


class DatedFact(CoreFact):
    """A core fact, with its time."""

    at: datetime
    """When it was said."""


class StatsReply(Output):
    by_kind: dict[LearnedKind, int] = Field(default_factory=dict)
    """Active memories. Here and below, a count of 0 is left out."""
    by_status: dict[MemoryStatus, int] = Field(default_factory=dict)
    """All memories but turns."""
    by_channel: dict[Channel, int] = Field(default_factory=dict)
    """Turns."""
    private: int = 0
    """Active memories that are withheld in company."""
    core_facts: list[DatedFact] = Field(default_factory=list)
    """Private ones included."""
    approve_first: bool = False
    """Whether new facts wait for approval."""


class Stats(PersonRequest[StatsReply]):
    """Counts what is kept, and gives the core facts."""

    op = "stats"


class BrowsedMemory(Memory):
    """A memory. The fields that it adds are filled in with `details`."""

    quote: str | None = None
    """The words of its first source turn."""
    uses: int | None = None
    """How many of the robot's turns drew on it."""
    last_used: datetime | None = None
    """When the last of those was said."""


class BrowseReply(Output):
    memories: list[BrowsedMemory]
    """One page."""
    total: int
    """How many match, on all pages."""


class Browse(PersonRequest[BrowseReply]):
    """Filters, sorts and counts. To read everything while it may be changing, `list` is the safer."""

    op = "browse"
    ids: list[Name] | None = Field(default=None, max_length=MAX_BATCH)
    """Only these."""
    kinds: list[Kind] = Field(default=["semantic", "episodic", "emotional", "self"], max_length=5)
    """Only these kinds."""
    statuses: list[MemoryStatus] | None = Field(default=None, max_length=4)
    """Only these statuses, judged now."""
    categories: list[Name] | None = Field(default=None, max_length=100)
    """Only these categories."""
    channel: Channel | None = None
    """Only what was said here."""
    private: StrictBool | None = None
    """Only what is private, or only what is not."""
    first_day: Day | None = None
    """Only what was said on this local day or later."""
    last_day: Day | None = None
    """Only what was said on this local day or earlier."""
    sort_by: Literal["at", "importance", "confidence"] = "at"
    """Ties are sorted by time."""
    ascending: StrictBool = False
    """Oldest or least first."""
    offset: int = Field(default=0, ge=0, lt=2**31)
    """How many to skip."""
    limit: int = Field(default=100, ge=1, le=MAX_PAGE)
    """The size of a page."""
    details: StrictBool = False
    """Add `quote`, `uses` and `last_used`."""


class DaySummary(Output):
    """A local day on which something was said."""

    day: date
    """Its date."""
    by_channel: dict[Channel, int]
    """Its turns."""
    memories: int
    """How many other memories date from it."""
    highlight: Memory
    """The most important of those, or else the person's longest turn."""


class TimelineReply(Output):
    days: list[DaySummary]
    """Newest first."""
    next: date | None
    """The `last_day` of the next page, if there is one."""


class Timeline(PersonRequest[TimelineReply]):
    """Pages through the days on which something was said."""

    op = "timeline"
    channel: Channel | None = None
    """Only what was said here."""
    last_day: Day | None = None
    """The latest day to give."""
    limit: int = Field(default=20, ge=1, le=100)
    """The most days to give."""


class SourcesReply(Output):
    memory: Memory
    """The memory or turn that was named."""
    turns: list[Memory]
    """Its first 20 source turns, each after the robot's line that it answered, oldest first."""
    learned: list[Memory]
    """For a turn, the memories that rest on it."""


class Sources(PersonRequest[SourcesReply]):
    """Says why something is remembered, in the words that were said."""

    op = "sources"
    memory: Name
    """The id of a memory or turn."""


class ApproveFirst(PersonRequest[Done]):
    """Makes new facts wait, as `pending`, until they are approved. Switching it off approves nothing."""

    op = "approve_first"
    enabled: StrictBool
    """On or off."""


class ApproveReply(Output):
    approved: int
    """How many of them were waiting."""


class Approve(PersonRequest[ApproveReply]):
    """Lets pending memories be used. To turn one down, `forget` it."""

    op = "approve"
    ids: list[Name] = Field(min_length=1, max_length=MAX_BATCH)
    """Of memories."""


class RecentRecall(Output):
    """One answer to `context`."""

    at: datetime
    """When it was asked."""
    text: str
    """The utterance."""
    verdict: Verdict
    """As in `context`."""
    memories: list[Memory]
    """Those that were offered, with `score` and `explain`."""
    degraded: list[str]
    """As in `context`."""
    elapsed_ms: float
    """As in `context`."""


class RecallsReply(Output):
    recalls: list[RecentRecall]
    """Newest first."""


class Recalls(PersonRequest[RecallsReply]):
    """The last few answers to `context`. They are held in memory only, and an erasure clears them."""

    op = "recalls"
