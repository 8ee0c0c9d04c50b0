"""The API's routes."""

from collections.abc import Iterator
from datetime import UTC, date, datetime, timedelta
from itertools import count, groupby
from typing import Annotated

from fastapi import APIRouter, Depends, HTTPException, Path, Query, Request

from robotmem.client import Client
from robotmem.protocol.envelope import RequestError
from robotmem.protocol.hub import Refusal
from robotmem.protocol.review import MAX_PAGE, Browse, BrowsedMemory, Stats
from robotmem.serving import any_text
from robotmem.web.access import Daemon, Granted, require
from robotmem.web.rest import bodies
from robotmem.web.rest.graph import graph_body
from robotmem.web.rest.queries import GraphQuery, ListQuery, SearchQuery, TimelineQuery

routes = APIRouter(
    prefix=f"/api/agents/{{agent_id}}/players/{any_text('player_id')}/memories",
    responses={"default": {"model": Refusal, "description": "Refused. After 429 or 503, send it again later."}},
    generate_unique_id_function=lambda route: route.name,
)


async def _player(
    request: Request,
    grant: Granted,
    agent_id: Annotated[str, Path(description="The character: `robot`, unless `--agent-id` says otherwise.")],
    player_id: Annotated[str, Path(description="The person's id, percent-encoded.")],
) -> str:
    require(grant, player_id)
    if agent_id != request.app.state.agent_id:
        raise HTTPException(404, f"agent_id: the character here is {request.app.state.agent_id!r}")
    if len(player_id) > 128:
        raise HTTPException(400, "player_id: may have at most 128 characters")
    return player_id


Player = Annotated[str, Depends(_player)]


@routes.get("")
def list_memories(
    daemon: Daemon, player: Player, agent_id: str, query: Annotated[ListQuery, Query()]
) -> bodies.MemoryList:
    """Pages through a person's memories."""
    page = daemon.send(Browse(person=player, details=True, **query.for_browse()))
    memories = [bodies.Memory.of(memory, agent_id, player) for memory in page.memories]
    return bodies.MemoryList(memories=memories, total=page.total, limit=query.limit, offset=query.offset)


@routes.get("/core-facts")
def core_facts(daemon: Daemon, player: Player) -> bodies.CoreFacts:
    """What the robot knows at every turn."""
    return bodies.CoreFacts(
        core_facts=[
            bodies.CoreFact(
                id=fact.id,
                fact_key=fact.key,
                fact_value=fact.value,
                source_memory_id=None if fact.id == "profile" else fact.id,
                created_at=fact.at,
                updated_at=fact.at,
            )
            for fact in daemon.send(Stats(person=player)).core_facts
        ]
    )


@routes.get("/search")
def search(daemon: Daemon, player: Player, query: Annotated[SearchQuery, Query()]) -> bodies.SearchResults:
    """Ranks memories and turns against a query, best first."""
    results = [
        bodies.SearchResult(
            memory_id=memory.id,
            content=memory.text,
            memory_type=bodies.memory_type(memory.kind),
            similarity=memory.score,
        )
        for memory in daemon.search(person=player, query=query.q, limit=query.limit).memories
    ]
    return bodies.SearchResults(results=results, query=query.q, total=len(results))


@routes.get("/timeline")
def timeline(
    daemon: Daemon, player: Player, agent_id: str, query: Annotated[TimelineQuery, Query()]
) -> bodies.Timeline:
    """Groups the active memories by when they were said."""
    memories = [bodies.Memory.of(memory, agent_id, player) for memory in _active(daemon, player, query)]
    periods = groupby(memories, lambda memory: _first_day(memory.created_at.date(), query.group_by))
    return bodies.Timeline(
        timeline=[bodies.Period(date=day, memories=list(group)) for day, group in periods],
        total_memories=len(memories),
        group_by=query.group_by,
    )


def _active(daemon: Client, person: str, query: TimelineQuery) -> Iterator[BrowsedMemory]:
    for offset in count(0, MAX_PAGE):
        page = daemon.send(
            Browse(
                person=person,
                statuses=["active"],
                first_day=query.start_date,
                last_day=query.end_date,
                offset=offset,
                limit=MAX_PAGE,
                details=True,
            )
        )
        yield from page.memories
        if offset + MAX_PAGE >= page.total:
            return


def _first_day(day: date, period: str) -> date:
    return {"day": day, "week": day - timedelta(days=day.weekday()), "month": day.replace(day=1)}[period]


@routes.get("/stats")
def stats(daemon: Daemon, player: Player) -> bodies.Stats:
    """Counts what is kept."""
    counts = daemon.send(Stats(person=player))
    return bodies.Stats(
        total_active=counts.by_status.get("active", 0),
        total_superseded=counts.by_status.get("superseded", 0),
        total_decayed=counts.by_status.get("expired", 0),
        total_pending=counts.by_status.get("pending", 0),
        total_turns=sum(counts.by_channel.values()),
        by_type={bodies.memory_type(kind): number for kind, number in counts.by_kind.items()},
        core_facts=len(counts.core_facts),
    )


@routes.get("/graph")
def graph(daemon: Daemon, player: Player, query: Annotated[GraphQuery, Query()]) -> bodies.Graph:
    """The person, their topics, their memories and what those mention."""
    stale = daemon.status(person=player).pending.learn > 0
    return graph_body(daemon.graph(person=player, at=datetime.now(UTC)), query, stale)


@routes.delete("")
def delete_all(
    daemon: Daemon, player: Player, confirm: Annotated[bool, Query(description="Must be true.")] = False
) -> bodies.Deleted:
    """Erases everything about the person: turns, memories and consent. It cannot be undone."""
    if not confirm:
        raise RequestError("bad_request", "confirm: must be true")
    erased = daemon.purge(person=player, scope="everything", confirm=True).erased
    return bodies.Deleted(message="Everything about this person was erased.", deleted_count=erased)
