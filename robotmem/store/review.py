"""Reads a store for a person who is looking through it."""

from collections import Counter
from collections.abc import Iterator
from datetime import date, datetime, time, timedelta
from typing import Any

import apsw

from robotmem.protocol.review import Browse, BrowsedMemory, DaySummary, SourcesReply, StatsReply
from robotmem.protocol.shapes import Channel
from robotmem.store import records
from robotmem.store.listing import STATUS_AT
from robotmem.store.profile import Profile
from robotmem.store.records import IN_LIST, Record, as_list
from robotmem.store.schema import Value

MOST_SOURCES = 20
# A line of the robot's that is older than this was not what the person was answering.
ANSWER_SECONDS = 30 * 60


def counts(db: apsw.Connection, now: float) -> StatsReply:
    by_kind, by_status, private = Counter[Any](), Counter[Any](), 0
    for kind, status, count, hidden in db.execute(
        f"SELECT kind, {STATUS_AT}, count(*), sum(private) FROM memories WHERE kind != 'turn' GROUP BY 1, 2", (now,)
    ):
        by_status[status] += count
        if status == "active":
            by_kind[kind] = count
            private += hidden
    by_channel = dict(db.execute("SELECT channel, count(*) FROM memories WHERE kind = 'turn' GROUP BY channel"))
    return StatsReply(by_kind=by_kind, by_status=by_status, by_channel=by_channel, private=private)


def browse(db: apsw.Connection, profile: Profile, request: Browse, now: float) -> tuple[list[BrowsedMemory], int]:
    filters = dict(_filters(profile, request, now))
    where, bindings = " AND ".join(filters), [value for values in filters.values() for value in values]
    direction = "ASC" if request.ascending else "DESC"
    order = ", ".join(f"{column} {direction}" for column in dict.fromkeys((request.sort_by, "at", "row")))
    page = records.select(
        db, f"WHERE {where} ORDER BY {order} LIMIT ? OFFSET ?", *bindings, request.limit, request.offset
    )
    memories = [BrowsedMemory(**vars(record.to_memory(profile, now))) for record in page]
    if request.details:
        _add_details(db, profile, memories)
    return memories, db.execute(f"SELECT count(*) FROM memories WHERE {where}", bindings).get


def _filters(profile: Profile, request: Browse, now: float) -> Iterator[tuple[str, list[Value]]]:
    yield f"kind {IN_LIST}", [as_list(request.kinds)]
    if "turn" not in request.kinds:
        yield "kind != 'turn'", []  # lets SQLite use the index that leaves the turns out
    if request.ids is not None:
        yield f"id {IN_LIST}", [as_list(request.ids)]
    if request.statuses is not None:
        yield f"{STATUS_AT} {IN_LIST}", [now, as_list(request.statuses)]
    if request.categories is not None:
        yield f"category {IN_LIST}", [as_list(request.categories)]
    if request.channel:
        yield "channel = ?", [request.channel]
    if request.private is not None:
        yield "private = ?", [request.private]
    if request.first_day:
        yield "at >= ?", [_start(profile, request.first_day)]
    if request.last_day:
        yield "at < ?", [_end(profile, request.last_day)]


def _add_details(db: apsw.Connection, profile: Profile, memories: list[BrowsedMemory]) -> None:
    first_sources = as_list(memory.sources[0] for memory in memories)
    quotes = dict(db.execute(f"SELECT id, text FROM memories WHERE kind = 'turn' AND id {IN_LIST}", (first_sources,)))
    uses = {
        id: (count, profile.local(last))
        for id, count, last in db.execute(
            f"""SELECT drawn.value, count(*), max(at) FROM memories, json_each(used) drawn
            WHERE used IS NOT NULL AND drawn.value {IN_LIST} GROUP BY 1""",
            (as_list(memory.id for memory in memories),),
        )
    }
    for memory in memories:
        memory.quote = quotes.get(memory.sources[0])
        memory.uses, memory.last_used = uses.get(memory.id, (0, None))


def days(db: apsw.Connection, profile: Profile, channel: Channel | None, last_day: date | None) -> Iterator[DaySummary]:
    """Newest first. Stepping from day to day reads only the days shown, and follows the clock's changes."""
    before = "WHERE channel = coalesce(?, channel) AND at < ?"
    end = _end(profile, last_day) if last_day else float("inf")
    while (
        latest := db.execute(f"SELECT at FROM memories {before} ORDER BY at DESC LIMIT 1", (channel, end)).get
    ) is not None:
        day = profile.local(latest).date()
        start = min(_start(profile, day), latest)
        where, bindings = f"{before} AND at >= ?", (channel, end, start)
        by_channel = dict(
            db.execute(f"SELECT iif(kind = 'turn', channel, NULL), count(*) FROM memories {where} GROUP BY 1", bindings)
        )
        [highlight] = records.select(
            db,
            f"""{where} ORDER BY private, status != 'active', kind = 'turn', role != 'user', importance DESC,
            length DESC LIMIT 1""",
            *bindings,
        )
        others = by_channel.pop(None, 0)
        yield DaySummary(day=day, by_channel=by_channel, memories=others, highlight=highlight.to_memory(profile))
        end = start


def sources(db: apsw.Connection, profile: Profile, id: str, now: float) -> SourcesReply:
    record = records.require(db, id)
    ids = [record.id] if record.kind == "turn" else record.sources[:MOST_SOURCES]
    said = records.select(db, f"WHERE id {IN_LIST} ORDER BY at, row", as_list(ids))
    exchange = {line.id: line for turn in said for line in (*_answered(db, turn), turn)}
    learned = records.select(db, "WHERE row IN (SELECT memory FROM sources WHERE turn = ?) ORDER BY at", record.row)
    return SourcesReply(
        memory=record.to_memory(profile, now),
        turns=[turn.to_memory(profile) for turn in exchange.values()],
        learned=[memory.to_memory(profile, now) for memory in learned],
    )


def _answered(db: apsw.Connection, turn: Record) -> list[Record]:
    """The robot's line just before, without which a short answer says little."""
    before = records.select(
        db,
        """WHERE kind = 'turn' AND channel = ? AND conversation IS ? AND at >= ? AND (at, row) < (?, ?)
        ORDER BY at DESC, row DESC LIMIT 1""",
        turn.channel,
        turn.conversation,
        turn.at - ANSWER_SECONDS,
        turn.at,
        turn.row,
    )
    return [line for line in before if (line.role, turn.role) == ("assistant", "user")]


def _start(profile: Profile, day: date) -> float:
    return profile.seconds(datetime.combine(day, time.min))


def _end(profile: Profile, day: date) -> float:
    return _start(profile, day + timedelta(days=1))
