"""The API's replies."""

from datetime import date, datetime
from typing import Self

from pydantic import BaseModel, ConfigDict
from pydantic.alias_generators import to_camel

from robotmem.protocol.review import BrowsedMemory


def memory_type(kind: str) -> str:
    return "character_self" if kind == "self" else kind


class Body(BaseModel):
    model_config = ConfigDict(alias_generator=to_camel, populate_by_name=True, use_attribute_docstrings=True)


class Memory(Body):
    id: str
    agent_id: str
    player_id: str
    content: str
    memory_type: str
    """`semantic`, `episodic`, `emotional`, `character_self` or `turn`."""
    topic: str | None
    confidence: float
    importance: float
    status: str
    """`active`, `superseded`, `decayed` or `pending`."""
    private: bool
    """The robot withholds it when others are present."""
    source: str
    """`said`, `explicit`, `edited` or `learned`."""
    source_quote: str | None
    """The words that it was first learned from."""
    source_conversation_id: str | None
    access_count: int | None
    """How many of the robot's turns drew on it."""
    last_accessed_at: datetime | None
    created_at: datetime
    """When it was said, with the offset of the person's time zone."""
    updated_at: datetime
    """The same as `createdAt`: the time of an edit is not kept."""

    @classmethod
    def of(cls, memory: BrowsedMemory, agent: str, player: str) -> Self:
        return cls(
            id=memory.id,
            agent_id=agent,
            player_id=player,
            content=memory.text,
            memory_type=memory_type(memory.kind),
            topic=memory.category,
            confidence=memory.confidence,
            importance=memory.importance,
            status="decayed" if memory.status == "expired" else memory.status,
            private=memory.private,
            source=memory.origin,
            source_quote=memory.quote,
            source_conversation_id=memory.conversation,
            access_count=memory.uses,
            last_accessed_at=memory.last_used,
            created_at=memory.at,
            updated_at=memory.at,
        )


class MemoryList(Body):
    memories: list[Memory]
    total: int
    """How many match, on all pages."""
    limit: int
    offset: int


class Period(Body):
    date: date
    """Its first day."""
    memories: list[Memory]


class Timeline(Body):
    timeline: list[Period]
    """Newest first."""
    total_memories: int
    group_by: str


class Stats(Body):
    total_active: int
    total_superseded: int
    total_decayed: int
    total_pending: int
    total_turns: int
    by_type: dict[str, int]
    """Of active memories."""
    core_facts: int


class CoreFact(Body):
    id: str
    fact_key: str
    fact_value: str
    source_memory_id: str | None
    """Null for the name that was given with consent."""
    created_at: datetime
    updated_at: datetime


class CoreFacts(Body):
    core_facts: list[CoreFact]


class Node(Body):
    id: str
    type: str
    """`user`, `cluster`, `memory` or `entity`."""
    label: str
    memory_type: str | None
    entity_type: str | None
    description: str | None


class Edge(Body):
    source: str
    target: str
    type: str
    """`has_cluster`, `contains`, `mentions` or `relationship`."""
    relationship_type: str | None


class GraphStats(Body):
    total_memories: int
    total_entities: int
    cluster_count: int
    clusters: dict[str, int]
    """How many memories each cluster holds, by its label."""


class Graph(Body):
    nodes: list[Node]
    edges: list[Edge]
    stats: GraphStats
    stale: bool
    """True while turns wait to be learned from."""


class SearchResult(Body):
    memory_id: str
    content: str
    memory_type: str
    similarity: float | None
    """The ranking's score. Higher is better; it is no cosine, and is comparable only within one reply."""


class SearchResults(Body):
    results: list[SearchResult]
    query: str
    total: int


class Deleted(Body):
    message: str
    deleted_count: int
    """Turns and memories."""
