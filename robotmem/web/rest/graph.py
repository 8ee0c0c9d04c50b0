"""The daemon's graph, in the API's terms."""

from collections import Counter

from robotmem.protocol.learning import GraphReply, Node
from robotmem.web.rest import bodies
from robotmem.web.rest.queries import GraphQuery


def graph_body(graph: GraphReply, query: GraphQuery, stale: bool) -> bodies.Graph:
    nodes = {node.id: node for node in graph.nodes if _is_wanted(node, query)}
    sizes = Counter(edge.source for edge in graph.edges if edge.type == "contains" and edge.target in nodes)
    nodes = {id: node for id, node in nodes.items() if node.type != "cluster" or sizes[id]}
    types = Counter(node.type for node in nodes.values())
    return bodies.Graph(
        nodes=[_node(node) for node in nodes.values()],
        edges=[
            bodies.Edge(source=edge.source, target=edge.target, type=edge.type, relationship_type=edge.label)
            for edge in graph.edges
            if edge.source in nodes and edge.target in nodes
        ],
        stats=bodies.GraphStats(
            total_memories=types["memory"],
            total_entities=types["entity"],
            cluster_count=types["cluster"],
            clusters=Counter(
                nodes[edge.source].label for edge in graph.edges if edge.type == "contains" and edge.target in nodes
            ),
        ),
        stale=stale,
    )


def _is_wanted(node: Node, query: GraphQuery) -> bool:
    if node.type == "entity":
        return query.include_entities
    return query.include_character_memories or (node.type, node.kind) != ("memory", "self")


def _node(node: Node) -> bodies.Node:
    return bodies.Node(
        id=node.id,
        type=node.type,
        label=node.label,
        memory_type=bodies.memory_type(node.kind) if node.type == "memory" and node.kind else None,
        entity_type=node.kind if node.type == "entity" else None,
        description=node.description,
    )
