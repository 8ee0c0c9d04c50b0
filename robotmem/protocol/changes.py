"""What travels between a replica and the hub: sources, and statements about their ids."""

from typing import Literal, Self

from pydantic import Field, model_validator

from robotmem.protocol.envelope import MAX_BATCH, Output
from robotmem.protocol.shapes import OWN_ID_PREFIX, Channel, Kind, Name, Words
from robotmem.protocol.standing import Count, Instant

# A page ends with the change that passes either limit, which keeps it well inside one request to the daemon.
PAGE_CHANGES = 200
PAGE_BYTES = 256 << 10


class Source(Output):
    """A turn, an explicit memory, or a learned memory that a person has reworded."""

    id: Name
    """A turn keeps its caller's id; other ids start with `m:`."""
    origin: Literal["said", "explicit", "edited"] = "said"
    """Which of the three it is."""
    kind: Kind = "turn"
    """`turn` when `origin` is `said`, and only then."""
    role: Literal["user", "assistant"]
    """Whose words."""
    text: Words
    """The words."""
    at: Instant
    """When they were said."""
    channel: Channel = "robot"
    """Where they were said."""
    conversation: Name | None = None
    """Without it, each replica groups turns by time."""
    speaker: Name | None = None
    """The name of whoever spoke."""
    confidence: float = Field(default=1.0, ge=0, le=1)
    """The recogniser's confidence."""
    used: list[Name] = Field(default_factory=list, max_length=100)
    """The memories that an assistant turn drew on."""
    sources: list[Name] = Field(default_factory=list, max_length=MAX_BATCH)
    """The turns that an edited memory rests on."""
    revision: Count = 0
    """The highest revision stands."""
    at_revision: Count = 0
    """Rises when `at` is corrected, as after a robot's clock is set."""

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        if not (self.origin == "said") == (self.kind == "turn") == (not self.id.startswith(OWN_ID_PREFIX)):
            raise ValueError(f"a turn has origin `said`, kind `turn` and an id without {OWN_ID_PREFIX}; no other has")
        return self

    @property
    def rank(self) -> tuple[object, ...]:
        """Of two versions, the greater stands."""
        rest = (self.used, self.sources, self.kind, self.role, self.channel, self.speaker or "", self.confidence)
        return self.revision, self.text, self.at_revision, self.at, *rest


class Mark(Output):
    """What a person has said about the privacy of a source."""

    id: Name
    """The source's id."""
    private: bool
    """Whether to withhold it in company."""
    revision: Count
    """The highest revision stands; on a tie, the private one."""

    @property
    def rank(self) -> tuple[object, ...]:
        return self.revision, self.private


class Changes(Output):
    """A page of changes, to be applied in the order of these fields."""

    erased: list[Name] = Field(default_factory=list, max_length=MAX_BATCH)
    """Ids that are gone for good, whether or not they have arrived yet."""
    sealed: list[Name] = Field(default_factory=list, max_length=MAX_BATCH)
    """Turns from which nothing may be learned again."""
    marks: list[Mark] = Field(default_factory=list, max_length=MAX_BATCH)
    """Privacy marks."""
    sources: list[Source] = Field(default_factory=list, max_length=MAX_BATCH)
    """The only changes that hold text. They travel only under consent."""

    @property
    def count(self) -> int:
        return len(self.erased) + len(self.sealed) + len(self.marks) + len(self.sources)
