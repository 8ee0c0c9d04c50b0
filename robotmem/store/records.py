"""The rows of `memories`."""

import hashlib
import json
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, fields
from datetime import date
from typing import Any

import apsw

from robotmem.protocol.envelope import RequestError
from robotmem.protocol.shapes import OWN_ID_PREFIX, Channel, Kind, Memory, MemoryStatus, Origin, Role
from robotmem.store.profile import Profile
from robotmem.store.schema import Value
from robotmem.text.terms import terms
from robotmem.text.traits import traits


@dataclass(slots=True, kw_only=True, repr=False)
class Record:
    """A turn or another memory. `migrations/001_memories.sql` explains the fields."""

    row: int = 0
    id: str
    kind: Kind
    origin: Origin
    text: str
    at: float
    role: Role = "user"
    speaker: str | None = None
    channel: Channel = "robot"
    conversation: str | None = None
    revision: int = 0
    confidence: float = 1.0
    used: list[str] | None = None
    importance: float = 0.5
    category: str | None = None
    status: MemoryStatus = "active"
    private: bool = False
    examined: bool = False
    sealed: bool = False
    happened_first: date | None = None
    happened_last: date | None = None
    expires: float | None = None
    plan: bool = False
    core_key: str | None = None
    core_value: str | None = None
    doubtful: bool = False
    sources: Sequence[str] = ()
    """The ids of its source turns, oldest first. Empty for a turn or an explicit memory."""

    def status_at(self, now: float) -> MemoryStatus:
        return (
            "expired" if self.status == "active" and self.expires is not None and self.expires <= now else self.status
        )

    def to_memory(self, profile: Profile, now: float | None = None) -> Memory:
        first, last = self.happened_first, self.happened_last
        return Memory(
            id=self.id,
            kind=self.kind,
            text=self.text,
            at=profile.local(self.at),
            sources=list(self.sources) or [self.id],
            role=self.role,
            speaker=self.speaker or (profile.name if self.role == "user" else None),
            channel=self.channel,
            conversation=self.conversation,
            happened=(first, last) if first and last else None,
            status=self.status if now is None else self.status_at(now),
            private=self.private,
            origin=self.origin,
            category=self.category,
            confidence=self.confidence,
            importance=self.importance,
        )


_COLUMNS = [column.name for column in fields(Record) if column.name != "sources"]
_SELECT = f"""
    SELECT {", ".join(_COLUMNS)}, CASE WHEN kind != 'turn' THEN (
        SELECT json_group_array(said.id ORDER BY said.at, said.row)
        FROM sources JOIN memories said ON said.row = sources.turn WHERE sources.memory = memories.row
    ) END FROM memories
"""
IN_LIST = "IN (SELECT value FROM json_each(?))"


def own_id(*parts: object) -> str:
    """The same parts give the same id on every replica."""
    return OWN_ID_PREFIX + hashlib.sha256(json.dumps(parts).encode()).hexdigest()[:20]


def as_list(values: Iterable[str | int]) -> str:
    """The binding for `IN_LIST`."""
    return json.dumps(list(values))


def select(db: apsw.Connection, clause: str, *bindings: Value) -> list[Record]:
    """The records that an SQL clause, such as `WHERE kind = ? ORDER BY at`, picks."""
    return [_record(values) for values in db.execute(f"{_SELECT} {clause}", bindings)]


def by_rows(db: apsw.Connection, rows: Iterable[int]) -> dict[int, Record]:
    return {record.row: record for record in select(db, f"WHERE row {IN_LIST}", as_list(rows))}


def find(db: apsw.Connection, id: str) -> Record | None:
    return next(iter(select(db, "WHERE id = ?", id)), None)


def require(db: apsw.Connection, id: str) -> Record:
    if record := find(db, id):
        return record
    raise RequestError("not_found", f"no memory or turn has the id {id!r}")


def is_buried(db: apsw.Connection, id: str) -> bool:
    return bool(db.execute("SELECT 1 FROM graves WHERE id = ?", (id,)).get)


def add(db: apsw.Connection, record: Record) -> Record:
    values = _stored({column: getattr(record, column) for column in _COLUMNS[1:]})
    names, marks = ", ".join(values), ", ".join("?" * len(values))
    record.row = db.execute(
        f"INSERT INTO memories ({names}) VALUES ({marks}) RETURNING row", tuple(values.values())
    ).get
    if record.sources:
        link(db, record.row, record.sources)
    return record


def update(db: apsw.Connection, row: int, **changes: Any) -> None:
    """Sets the given fields of `Record`."""
    values = _stored(changes)
    db.execute(
        f"UPDATE memories SET {', '.join(f'{name} = ?' for name in values)} WHERE row = ?", (*values.values(), row)
    )


def link(db: apsw.Connection, row: int, turn_ids: Iterable[str]) -> None:
    db.execute(
        f"INSERT OR IGNORE INTO sources SELECT ?, row FROM memories WHERE id {IN_LIST}", (row, as_list(turn_ids))
    )


def _stored(values: dict[str, Any]) -> dict[str, Value]:
    for day in ("happened_first", "happened_last"):
        if values.get(day):
            values[day] = values[day].isoformat()
    if values.get("used") is not None:
        values["used"] = as_list(values["used"])
    if "text" in values:
        values |= {"length": len(terms(values["text"])), "traits": int(traits(values["text"]))}
    return values


def _record(values: tuple[Any, ...]) -> Record:
    record = dict(zip(_COLUMNS, values, strict=False))
    for flag in ("private", "examined", "sealed", "plan", "doubtful"):
        record[flag] = bool(record[flag])
    for day in ("happened_first", "happened_last"):
        record[day] = record[day] and date.fromisoformat(record[day])
    record["used"] = record["used"] and json.loads(record["used"])
    return Record(**record, sources=json.loads(values[-1]) if values[-1] else ())
