"""Moves turns from one person's store to another's."""

from collections.abc import Iterable
from dataclasses import replace
from itertools import count
from typing import NamedTuple

import apsw

from robotmem.protocol.envelope import RequestError
from robotmem.store import privacy, records
from robotmem.store.profile import read_profile
from robotmem.store.records import Record
from robotmem.store.sources import happened


class Leaving(NamedTuple):
    record: Record
    mark: bool | None
    stamp: tuple[str | None, float | None]
    """The boot and the uptime, by which a doubtful time is corrected."""


def leaving(db: apsw.Connection, ids: Iterable[str]) -> list[Leaving]:
    """Turns that have already gone are left out, so that a retry is safe."""
    turns = [records.require(db, id) for id in dict.fromkeys(ids) if not records.is_buried(db, id)]
    if other := next((turn for turn in turns if turn.kind != "turn"), None):
        raise RequestError("bad_request", f"ids: {other.id!r} is a memory and not a turn; give its sources instead")
    return [_packed(db, turn) for turn in sorted(turns, key=lambda turn: (turn.at, turn.row))]


def _packed(db: apsw.Connection, turn: Record) -> Leaving:
    mark = privacy.marked(db, turn.id)
    if mark is None and turn.private and turn.role == "user":
        mark = True  # the request for secrecy may stay behind, and only a mark reaches the other robots
    return Leaving(turn, mark, db.execute("SELECT boot, uptime FROM memories WHERE row = ?", (turn.row,)).get)


def take_in(db: apsw.Connection, turns: list[Leaving]) -> list[Record]:
    profile, arrived = read_profile(db), []
    profile.require_consent()
    for turn, mark, stamp in turns:
        if id := _free_id(db, turn):
            speaker = turn.speaker if turn.role == "assistant" else None
            fresh = replace(turn, id=id, speaker=speaker, used=None, status="active", examined=False)
            arrived.append(records.add(db, replace(fresh, **happened(profile, turn.text, turn.at))))
            db.execute("UPDATE memories SET boot = ?, uptime = ? WHERE row = ?", (*stamp, arrived[-1].row))
            if mark is not None:
                privacy.mark(db, arrived[-1], mark)
    return arrived


def _free_id(db: apsw.Connection, turn: Record) -> str | None:
    """The turn's own id, unless that is taken or buried here. None if the turn itself is already here."""
    for attempt in count():
        id = f"{turn.id[:240]}~{attempt}" if attempt else turn.id
        if (there := records.find(db, id)) and (there.text, there.at) == (turn.text, turn.at):
            break
        if not there and not records.is_buried(db, id):
            return id
    return None
