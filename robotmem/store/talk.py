"""Reads what has lately been said and used."""

import apsw

from robotmem.protocol.shapes import Channel
from robotmem.store import records
from robotmem.store.records import IN_LIST, Record, as_list
from robotmem.store.sources import CONVERSATION_GAP_SECONDS


def open_conversation(db: apsw.Connection, channel: Channel, now: float) -> str | None:
    """The conversation that a turn on this channel would join."""
    query = """SELECT conversation FROM memories WHERE kind = 'turn' AND channel = ? AND at BETWEEN ? AND ?
        ORDER BY at DESC LIMIT 1"""
    return next((str(name) for (name,) in db.execute(query, (channel, now - CONVERSATION_GAP_SECONDS, now))), None)


def last_turns(db: apsw.Connection, conversation: str, since: float, now: float, count: int) -> list[Record]:
    """Oldest first."""
    clause = "WHERE conversation = ? AND at BETWEEN ? AND ? AND kind = 'turn' ORDER BY at DESC, row DESC LIMIT ?"
    return records.select(db, clause, conversation, since, now, count)[::-1]


def said_on(db: apsw.Connection, channel: Channel, since: float, until: float, count: int) -> list[Record]:
    """The person's own last turns on a channel, newest first."""
    clause = """WHERE kind = 'turn' AND channel = ? AND at BETWEEN ? AND ? AND role = 'user'
        ORDER BY at DESC, row DESC LIMIT ?"""
    return records.select(db, clause, channel, since, until, count)


def used_rows(db: apsw.Connection, since: float, now: float, within_turns: int) -> list[int]:
    """What the robot drew on since a moment and within some turns, with the turns behind it."""
    if not (uses := last_used(db, since, now)):
        return []
    cutoff = db.execute(
        "SELECT at FROM memories WHERE at <= ? AND kind = 'turn' ORDER BY at DESC LIMIT 1 OFFSET ?", (now, within_turns)
    ).get
    ids = as_list(id for id, at in uses.items() if cutoff is None or at > cutoff)
    query = f"SELECT row, coalesce(turn, row) FROM memories LEFT JOIN sources ON memory = row WHERE id {IN_LIST}"
    return list({row for pair in db.execute(query, (ids,)) for row in pair})


def last_used(db: apsw.Connection, since: float, now: float) -> dict[str, float]:
    """When the robot last drew on each memory, by its id."""
    query = """SELECT value, max(at) FROM memories, json_each(used)
        WHERE used IS NOT NULL AND at BETWEEN ? AND ? GROUP BY value"""
    return dict(db.execute(query, (since, now)))
