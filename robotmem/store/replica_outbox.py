"""What a replica has still to tell the hub. `migrations/003_sync.sql` fills the outbox."""

from collections.abc import Iterable, Iterator
from itertools import islice

import apsw

from robotmem.protocol.changes import PAGE_BYTES, PAGE_CHANGES, Changes, Mark, Source
from robotmem.protocol.envelope import MAX_BATCH
from robotmem.protocol.standing import instant
from robotmem.store import records
from robotmem.store.profile import read_profile
from robotmem.store.records import IN_LIST, Record, as_list

STATEMENTS = ["erased", "sealed", "marks"]


def cursor(db: apsw.Connection) -> str | None:
    found: str | None = db.execute("SELECT cursor FROM replica").get
    return found


def _sendable(db: apsw.Connection) -> list[str]:
    """In the order in which they leave. Without consent, no text does."""
    return [*STATEMENTS, "sources"] if read_profile(db).enabled else STATEMENTS


def backlog(db: apsw.Connection) -> int:
    return int(db.execute(f"SELECT count(*) FROM outbox WHERE type {IN_LIST}", (as_list(_sendable(db)),)).get)


def page(db: apsw.Connection) -> tuple[Changes, list[int]]:
    """The next changes, and the numbers by which to acknowledge them."""
    changes, receipt, size = Changes(), [], 0
    for seq, type, id in islice(_waiting(db), PAGE_CHANGES):
        change = _change(db, type, id)
        getattr(changes, type).append(change)
        receipt.append(seq)
        size += len((id if isinstance(change, str) else change.model_dump_json()).encode())
        if size >= PAGE_BYTES:
            break
    return changes, receipt


def _waiting(db: apsw.Connection) -> Iterator[tuple[int, str, str]]:
    for type in _sendable(db):
        query = "SELECT seq, type, id FROM outbox WHERE type = ? ORDER BY seq LIMIT ?"
        yield from list(db.execute(query, (type, PAGE_CHANGES)))


def _change(db: apsw.Connection, type: str, id: str) -> Source | Mark | str:
    if type == "sources":
        return as_source(db, records.require(db, id))
    return mark(db, id) or id if type == "marks" else id


def mark(db: apsw.Connection, id: str) -> Mark | None:
    found = db.execute("SELECT private, revision FROM privacy_marks WHERE id = ?", (id,)).get
    return Mark(id=id, private=found[0], revision=found[1]) if found else None


def as_source(db: apsw.Connection, record: Record) -> Source:
    assert record.origin != "learned"
    sources = set[str]()
    if record.origin == "edited":
        awaited = db.execute("SELECT turn FROM awaited_sources WHERE memory = ?", (record.row,))
        sources = {*record.sources, *(turn for (turn,) in awaited)}
    return Source(
        id=record.id,
        origin=record.origin,
        kind=record.kind,
        role="assistant" if record.role == "assistant" else "user",
        text=record.text,
        at=instant(record.at),
        channel=record.channel,
        conversation=record.conversation,
        speaker=record.speaker,
        confidence=record.confidence,
        used=record.used or [],
        sources=sorted(sources)[:MAX_BATCH],
        revision=record.revision,
        at_revision=db.execute("SELECT at_revision FROM memories WHERE row = ?", (record.row,)).get,
    )


def acknowledge(db: apsw.Connection, receipt: Iterable[int]) -> None:
    db.execute(f"DELETE FROM outbox WHERE seq {IN_LIST}", (as_list(receipt),))


def waiting(db: apsw.Connection, type: str, ids: Iterable[str]) -> set[str]:
    return {id for (id,) in db.execute(f"SELECT id FROM outbox WHERE id {IN_LIST} AND +type = ?", (as_list(ids), type))}


def drop(db: apsw.Connection, type: str, ids: Iterable[str]) -> None:
    """What came from the hub need not go back."""
    db.execute(f"DELETE FROM outbox WHERE id {IN_LIST} AND +type = ?", (as_list(ids), type))


def queue_everything(db: apsw.Connection, unsent: bool) -> None:
    """For a hub that has never heard from this replica, or has lost some of what it heard."""
    db.execute(
        """
        INSERT INTO to_send SELECT 'erased', id, 0 FROM graves;
        INSERT INTO to_send SELECT 'sealed', id, 0 FROM memories WHERE sealed AND kind = 'turn';
        INSERT INTO to_send SELECT 'sealed', id, 0 FROM awaited_seals;
        INSERT INTO to_send SELECT 'marks', id, 0 FROM privacy_marks;
        INSERT INTO to_send SELECT 'sources', id, ? FROM memories WHERE origin != 'learned' ORDER BY row;
        """,
        (unsent,),
    )
