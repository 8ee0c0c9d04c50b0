"""What is known about a person, as a graph of topics, memories and entities."""

from collections.abc import Iterator

import apsw

from robotmem.learn import entities
from robotmem.learn.consolidation import NOW
from robotmem.learn.entities import Entity
from robotmem.learn.reading.topics import GENERAL
from robotmem.protocol.learning import Edge, GraphReply, Node
from robotmem.store import records
from robotmem.store.profile import Profile, read_profile
from robotmem.store.records import Record
from robotmem.text.claims import Mention

USER = "user"
_CLUSTER_LABELS = {
    GENERAL: "Other",
    "preference": "Likes and dislikes",
    "tone": "Feelings",
    "feeling": "Feelings",
    "request": "Requests",
    "plan": "Plans",
    "summary": "Summaries",
}


def graph(db: apsw.Connection, now: float | None) -> GraphReply:
    """It holds what is current: nothing that is superseded, expired or pending."""
    profile = read_profile(db)
    current = records.select(
        db,
        f"WHERE kind != 'turn' AND status = 'active' AND coalesce(expires > {NOW}, 1) ORDER BY at, row",
        now,
    )
    memories = {record.row: record for record in current}
    nodes, edges = [Node(id=USER, type="user", label=profile.name or "You")], []
    for label in dict.fromkeys(map(_cluster, current)):
        nodes.append(Node(id=f"cluster:{label}", type="cluster", label=label))
        edges.append(Edge(source=USER, target=f"cluster:{label}", type="has_cluster"))
    for record in current:
        nodes.append(Node(id=record.id, type="memory", label=record.text, kind=record.kind))
        edges.append(Edge(source=f"cluster:{_cluster(record)}", target=record.id, type="contains"))
    named = {
        key: entity
        for key, entity in entities.everything(db).items()
        if not memories.keys().isdisjoint(entity.memories)
    }
    for key, entity in named.items():
        mentioning = [memories[row] for row in entity.memories if row in memories]
        nodes.append(_entity_node(profile, key, entity, mentioning))
        edges += (Edge(source=record.id, target=f"entity:{key}", type="mentions") for record in mentioning)
        for source, label in dict.fromkeys(_relations(entity, memories, named)):
            edges.append(Edge(source=source, target=f"entity:{key}", type="relationship", label=label))
    return GraphReply(nodes=nodes, edges=edges)


def _cluster(record: Record) -> str:
    category = record.category or GENERAL
    return _CLUSTER_LABELS.get(category, category.capitalize())


def _entity_node(profile: Profile, key: str, entity: Entity, mentioning: list[Record]) -> Node:
    telling = max(mentioning, key=lambda record: record.importance)
    owner = f"{profile.name}'s" if profile.name else "Your"
    return Node(
        id=f"entity:{key}",
        type="entity",
        label=entity.name,
        kind=entity.type,
        description=f"{owner} {entity.role}" if entity.role else telling.text,
        first_mentioned=profile.local(entity.first_mentioned),
    )


def _relations(entity: Entity, current: dict[int, Record], named: dict[str, Entity]) -> Iterator[tuple[str, str]]:
    """The nodes that stand in a relation to the entity, each with that relation."""
    for mention in (mention for row, mentions in entity.memories.items() if row in current for mention in mentions):
        if mention.role:
            yield USER, mention.role
        if mention.relation and not mention.related:
            yield USER, mention.relation
        elif mention.relation and mention.related and (key := Mention(mention.related).key) in named:
            yield f"entity:{key}", mention.relation
