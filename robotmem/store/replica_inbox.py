"""Applies a page of the hub's changes."""

from collections.abc import Callable

import apsw

from robotmem.protocol.changes import Changes, Mark, Source
from robotmem.protocol.shapes import Turn
from robotmem.store import edits, erasure, privacy, records, replica_outbox, sources
from robotmem.store.profile import Profile, read_profile
from robotmem.store.records import IN_LIST, Record, as_list


def apply(db: apsw.Connection, changes: Changes, give_way: Callable[[], None]) -> list[Record]:
    """Returns the sources that are new or changed."""
    _erase(db, changes.erased)
    marked = _mark(db, changes.marks)
    profile = read_profile(db)
    taken = _take(db, profile, changes.sources, give_way) if profile.enabled else []
    arrived = [record.id for record in taken]
    linked = _link(db)
    _seal(db, changes.sealed, arrived)
    privacy.apply_marks(db, [*marked, *arrived, *linked])
    return records.select(db, f"WHERE id {IN_LIST} ORDER BY at, row", as_list(arrived))


def _erase(db: apsw.Connection, ids: list[str]) -> None:
    """A person's turn takes along what was made of it here. Whatever else had to go has a grave of its own."""
    if not ids:
        return
    held = records.select(db, f"WHERE id {IN_LIST}", as_list(ids))
    said = [record.id for record in held if record.kind == "turn" and record.role == "user"]
    erasure.erase(db, list({record.id: record for record in [*held, *erasure.reach(db, said)]}.values()))
    db.executemany("INSERT OR IGNORE INTO graves (id) VALUES (?)", [(id,) for id in ids])
    db.execute(f"DELETE FROM awaited_seals WHERE id {IN_LIST}", (as_list(ids),))
    replica_outbox.drop(db, "erased", ids)


def _mark(db: apsw.Connection, marks: list[Mark]) -> list[str]:
    marked = []
    for mark in marks:
        if (old := replica_outbox.mark(db, mark.id)) is None or mark.rank > old.rank:
            db.execute("REPLACE INTO privacy_marks VALUES (?, ?, ?)", (mark.id, mark.private, mark.revision))
            marked.append(mark.id)
    replica_outbox.drop(db, "marks", marked)
    return marked


def _take(db: apsw.Connection, profile: Profile, incoming: list[Source], give_way: Callable[[], None]) -> list[Record]:
    """A source that has also changed here is left for the hub to judge, which sends its own again if that wins."""
    contested = replica_outbox.waiting(db, "sources", (source.id for source in incoming))
    taken = []
    for source in incoming:
        give_way()
        if source.id in contested or any(records.is_buried(db, id) for id in (source.id, *source.sources)):
            continue
        old = records.find(db, source.id)
        if old is None or old.origin == "learned" or replica_outbox.as_source(db, old).rank != source.rank:
            record = (_take_turn if source.kind == "turn" else _take_memory)(db, profile, source, old)
            if old or source.at_revision:
                db.execute("UPDATE memories SET at_revision = ? WHERE row = ?", (source.at_revision, record.row))
            taken.append(record)
    replica_outbox.drop(db, "sources", (record.id for record in taken))
    return taken


def _take_turn(db: apsw.Connection, profile: Profile, source: Source, old: Record | None) -> Record:
    turn = Turn.model_construct(**{name: getattr(source, name) for name in Turn.model_fields})
    if old is None:
        return sources.add_turn(db, profile, turn, source.at.timestamp())
    records.update(db, old.row, channel=source.channel, speaker=source.speaker)
    return sources.revise_turn(db, profile, records.require(db, old.id), turn)


def _take_memory(db: apsw.Connection, profile: Profile, source: Source, old: Record | None) -> Record:
    at = source.at.timestamp()
    stated = source.model_dump(exclude={"id", "at_revision", "used", "sources"})
    stated.update(sources.happened(profile, source.text, at), at=at)
    if old and old.origin != "learned":
        erasure.unlearn(db, [old.row])
    if old:
        edits.restate(db, old, **stated)
    record = old or records.add(db, Record(id=source.id, importance=sources.EXPLICIT_IMPORTANCE, **stated))
    for links in ("sources", "awaited_sources"):
        db.execute(f"DELETE FROM {links} WHERE memory = ?", (record.row,))
    db.executemany("INSERT OR IGNORE INTO awaited_sources VALUES (?, ?)", [(id, record.row) for id in source.sources])
    return record


def _link(db: apsw.Connection) -> list[str]:
    """Ties edited memories to those of their turns that are here by now. Returns the ids of the turns."""
    ready = list(db.execute("SELECT turn, memory FROM awaited_sources CROSS JOIN memories ON id = turn"))
    for turn, row in ready:
        records.link(db, row, [turn])
    db.executemany("DELETE FROM awaited_sources WHERE turn = ? AND memory = ?", ready)
    return [turn for turn, _ in ready]


def _seal(db: apsw.Connection, sealed: list[str], arrived: list[str]) -> None:
    db.executemany("INSERT OR IGNORE INTO awaited_seals VALUES (?)", [(id,) for id in sealed])
    ready = dict(
        db.execute(
            f"SELECT id, row FROM awaited_seals CROSS JOIN memories USING (id) WHERE id {IN_LIST}",
            (as_list([*sealed, *arrived]),),
        )
    )
    if ready:
        owed = replica_outbox.waiting(db, "sealed", ready)
        erasure.seal(db, ready.values())
        db.execute(f"DELETE FROM awaited_seals WHERE id {IN_LIST}", (as_list(ready),))
        replica_outbox.drop(db, "sealed", ready.keys() - owed)
