"""Operations on what has been learned."""

from datetime import datetime
from typing import Literal

from pydantic import Field

from robotmem.protocol.envelope import MAX_BATCH, Output, PersonId, PersonRequest
from robotmem.protocol.shapes import Moment, Name

Action = Literal[
    "added",
    "merged",
    "dropped",
    "superseded",
    "restored",
    "expired",
    "summarised",
    "approved",
    "edited",
    "withdrawn",
    "erased",
]


class ConsolidateReply(Output):
    """What this request changed. Live turns are learned from as they arrive, and so do not count here."""

    examined: int = 0
    """Turns and explicit memories that were read."""
    added: int = 0
    """New memories."""
    merged: int = 0
    """Statements that joined a memory which says the same."""
    superseded: int = 0
    """Facts that a later one replaced."""
    expired: int = 0
    """Facts whose end has passed."""
    summarised: int = 0
    """Summaries and tones of conversations that were written."""
    indexed: int = 0
    """Memories that were given a vector."""


class Consolidate(PersonRequest[ConsolidateReply]):
    """Finishes all background work for the person, and then replies."""

    op = "consolidate"
    at: Moment | None = None
    """The moment by which expiry is judged; that of the person's latest turn by default."""


class ReassignReply(Output):
    moved: int
    """How many turns moved."""


class Reassign(PersonRequest[ReassignReply]):
    """Moves turns that were given to the wrong speaker. All that was learned from them leaves too."""

    op = "reassign"
    ids: list[Name] = Field(min_length=1, max_length=MAX_BATCH)
    """Of turns."""
    to: PersonId
    """A person who has consented."""


class Node(Output):
    """A point of the graph."""

    id: str
    """For a memory, its id."""
    type: Literal["user", "memory", "cluster", "entity"]
    """What it stands for."""
    label: str
    """A name, a topic, or the memory's text."""
    kind: str | None = None
    """A memory's kind, or an entity's type."""
    description: str | None = None
    """What is known of an entity."""
    first_mentioned: datetime | None = None
    """When an entity was first named."""


class Edge(Output):
    """A link of the graph."""

    source: str
    """A node's id."""
    target: str
    """A node's id."""
    type: Literal["has_cluster", "contains", "mentions", "relationship"]
    """User to cluster, cluster to memory, memory to entity, or a relation between the user or entities."""
    label: str | None = None
    """The relation, such as `sister` or `works at`."""


class GraphReply(Output):
    nodes: list[Node]
    """The user, topics, memories and entities."""
    edges: list[Edge]
    """The links between them."""


class Graph(PersonRequest[GraphReply]):
    """What is known about the person, as a graph."""

    op = "graph"
    at: Moment | None = None
    """The moment by which expiry is judged; that of the person's latest turn by default."""


class AuditEntry(Output):
    """One thing that happened to a memory."""

    seq: int
    """Rises with each entry."""
    action: Action
    """`restored`: what superseded it has gone. `withdrawn`: its sources were revised or taken back."""
    memory: str
    """The id of the memory or turn."""
    cause: str | None = None
    """The id of the turn or memory that brought it about."""


class AuditReply(Output):
    entries: list[AuditEntry]
    """Newest first."""


class Audit(PersonRequest[AuditReply]):
    """Why memories came, changed and went. The trail holds ids and never words."""

    op = "audit"
    memory: Name | None = None
    """Only the entries that name this id."""
    limit: int = Field(default=100, ge=1, le=1000)
    """The most entries to return."""
