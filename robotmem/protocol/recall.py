"""Operations that bring memories back."""

from typing import Self

from pydantic import Field

from robotmem.protocol.envelope import MAX_BATCH, Done, Output, PersonId, PersonRequest, Request
from robotmem.protocol.shapes import Channel, CoreFact, Kind, Line, Memory, Moment, Name, Text, Verdict


class ContextReply(Output):
    verdict: Verdict
    """`recalled`: memories follow. `ambiguous`: the person means one occasion and several fit, so ask which.
    `unknown`: they ask about the past and nothing supports an answer. `quiet`: nothing is worth bringing up.
    `off`: a guest, or no consent."""
    memories: list[Memory] = Field(default_factory=list)
    """Best first. Empty for `unknown` and `quiet`."""
    core_facts: list[CoreFact] = Field(default_factory=list)
    """Present at every turn."""
    recent: list[Memory] = Field(default_factory=list)
    """The person's last few turns of the past day on other channels, oldest first."""
    follow_ups: list[Memory] = Field(default_factory=list)
    """Plans whose day has come and that the robot has not yet asked about."""
    prompt: str = ""
    """All of the above as one block for the dialogue model, with what to do for the verdict."""
    degraded: list[str] = Field(default_factory=list)
    """The stages that were skipped or failed: `vectors`, `history`, `queries`, `judge`, `recall` (all of the search) or
    `store`. The Python client adds `daemon` when no reply came."""
    elapsed_ms: float = 0.0
    """Time inside the daemon, queueing included."""

    @classmethod
    def without(cls, stage: str) -> Self:
        """What to say when a stage that everything depends on is missing."""
        return cls(verdict="quiet", degraded=[stage])


class Context(Request[ContextReply]):
    """What the robot should have in mind as it answers an utterance. Stores no turn."""

    op = "context"
    person: PersonId | None
    """Null until the speaker is known, which answers `off`."""
    text: Text
    """The utterance to answer."""
    turn: Name | None = None
    """The utterance's id, if it was observed first."""
    conversation: Name | None = None
    """As in `observe`."""
    channel: Channel = "robot"
    """Where the person is talking."""
    at: Moment | None = None
    """When; now by default."""
    history: list[Line] | None = Field(default=None, max_length=MAX_BATCH)
    """Stands in for the stored turns of the conversation."""
    budget_ms: float = Field(default=50, gt=0, le=600_000)
    """A ceiling: the reply leaves by then with the best that is known."""
    limit: int = Field(default=5, ge=1, le=100)
    """The most memories to offer."""
    max_tokens: int = Field(default=400, ge=0, le=1_000_000)
    """The most that `prompt` may take, at four characters a token."""
    deep: bool = False
    """Spend the budget on LLM queries and the judge. Otherwise they run afterwards and serve the next turn."""
    others_present: bool = False
    """Withhold whatever is private or not yet examined."""
    explain: bool = False
    """Show the parts of each score."""


class Prefetch(PersonRequest[Done]):
    """Starts the search on a partial transcript, so that `context` finds the work done. Stores nothing."""

    op = "prefetch"
    text: Text
    """The transcript so far."""
    conversation: Name | None = None
    """As in `context`."""
    channel: Channel = "robot"
    """As in `context`."""
    at: Moment | None = None
    """As in `context`."""


class SearchReply(Output):
    memories: list[Memory]
    """Best first."""
    degraded: list[str] = Field(default_factory=list)
    """As in `context`."""


class Search(PersonRequest[SearchReply]):
    """Ranks memories against a query, with no floor, cooldown or side effect."""

    op = "search"
    query: Text
    """What to look for."""
    limit: int = Field(default=10, ge=1, le=200)
    """The most memories to return."""
    kinds: list[Kind] | None = Field(default=None, max_length=5)
    """All kinds by default."""
    at: Moment | None = None
    """The moment from which times are read; now by default."""
    deep: bool = False
    """Add LLM queries and the judge."""
    others_present: bool = False
    """Withhold whatever is private or not yet examined."""
    explain: bool = False
    """Show the parts of each score."""


class EndConversation(PersonRequest[Done]):
    """Clears the conversation's working set and queues its consolidation."""

    op = "end_conversation"
    conversation: Name
    """As in `observe`."""
