"""Adds the entries of an import. Nothing that is stored is erased, and nothing that was erased returns."""

from collections.abc import Sequence
from typing import Any

import apsw

from robotmem.protocol.archive import (
    Entry,
    GraveEntry,
    MarkEntry,
    MemoryEntry,
    Outcome,
    ProfileEntry,
    TurnEntry,
    wording,
)
from robotmem.protocol.envelope import RequestError
from robotmem.store import dating, edits, privacy, records, sources
from robotmem.store.profile import Profile, read_profile, update_profile
from robotmem.store.records import Record
from robotmem.store.schema import Value


def judge(db: apsw.Connection, entry: Entry) -> Outcome:
    """What importing the entry would do."""
    match entry:
        case ProfileEntry():
            return "stored" if _missing_from_profile(db, entry) else "duplicate"
        case GraveEntry():
            if records.is_buried(db, entry.id):
                return "duplicate"
            return "skipped" if records.find(db, entry.id) else "stored"
        case MarkEntry():
            return _judge_mark(db, entry)
        case TurnEntry():
            return _judge_turn(db, entry)
        case MemoryEntry():
            return _judge_memory(db, entry)


def _judge_mark(db: apsw.Connection, mark: MarkEntry) -> Outcome:
    if records.is_buried(db, mark.id):
        return "forgotten"
    old = db.execute("SELECT revision, private FROM privacy_marks WHERE id = ?", (mark.id,)).get
    return "stored" if old is None or (mark.revision, mark.private) > old else "duplicate"


def _judge_turn(db: apsw.Connection, turn: TurnEntry) -> Outcome:
    if not turn.is_speech:
        return "skipped"
    if sources.is_forgotten(db, turn):
        return "forgotten"
    old = records.find(db, turn.id)
    if old is None or turn.revision > old.revision:
        return "stored"
    return "conflict" if turn.revision == old.revision and wording(turn.text) != wording(old.text) else "duplicate"


def _judge_memory(db: apsw.Connection, memory: MemoryEntry) -> Outcome:
    if any(records.is_buried(db, id) for id in (memory.id, *memory.sources)):
        return "forgotten"
    if memory.origin == "learned":
        return "skipped"
    old = records.find(db, memory.id)
    return "stored" if old is None or old.origin == "learned" or memory.revision > old.revision else "duplicate"


def restore(db: apsw.Connection, entries: Sequence[Entry], clock: dating.Reading) -> list[Outcome]:
    """Each entry is judged after those before it were stored."""
    profile = read_profile(db)
    profile.require_consent()
    outcomes: list[Outcome] = []
    touched: list[str] = []
    for entry in entries:
        outcomes.append(judge(db, entry))
        if outcomes[-1] == "conflict" and isinstance(entry, TurnEntry):
            raise RequestError("conflict", f"turn {entry.id!r} is stored with other words")
        if outcomes[-1] != "stored":
            continue
        if isinstance(entry, ProfileEntry):
            update_profile(db, **_missing_from_profile(db, entry))
            profile = read_profile(db)
        else:
            _store(db, profile, entry, clock.now)
            touched += [entry.id, *entry.sources] if isinstance(entry, MemoryEntry) else [entry.id]
    privacy.apply_marks(db, touched)
    dating.stamp(db, records.select(db, "WHERE at = ?", clock.now), clock)
    return outcomes


def _missing_from_profile(db: apsw.Connection, entry: ProfileEntry) -> dict[str, Value]:
    profile = read_profile(db)
    # Once anything is kept, having approval off may be a choice that was made since the export.
    is_new = not db.execute("SELECT 1 FROM memories LIMIT 1").get
    offered = {"name": entry.name, "timezone": entry.timezone, "approve_first": entry.approve_first and is_new}
    return {name: value for name, value in offered.items() if value and not getattr(profile, name)}


def _store(
    db: apsw.Connection, profile: Profile, entry: GraveEntry | MarkEntry | TurnEntry | MemoryEntry, now: float
) -> None:
    match entry:
        case GraveEntry():
            db.execute("INSERT INTO graves (id) VALUES (?)", (entry.id,))
        case MarkEntry():
            db.execute(
                "INSERT INTO privacy_marks (id, private, revision) VALUES (?1, ?2, ?3) "
                "ON CONFLICT DO UPDATE SET private = ?2, revision = ?3",
                (entry.id, entry.private, entry.revision),
            )
        case TurnEntry():
            _store_turn(db, profile, entry, now)
        case MemoryEntry():
            _store_memory(db, profile, entry, now)


def _store_turn(db: apsw.Connection, profile: Profile, turn: TurnEntry, now: float) -> None:
    old = records.find(db, turn.id)
    record = sources.revise_turn(db, profile, old, turn) if old else sources.add_turn(db, profile, turn, now)
    if turn.private:
        records.update(db, record.row, private=True)
    if turn.sealed:  # learning will not work out its status again
        records.update(db, record.row, sealed=True, status=turn.status)


def _store_memory(db: apsw.Connection, profile: Profile, memory: MemoryEntry, now: float) -> None:
    at = profile.seconds(memory.at) if memory.at else now
    fields: dict[str, Any] = memory.model_dump(exclude={"type", "at", "sources", "happened", "expires", "core_fact"})
    fields |= {"at": at, "expires": memory.expires and profile.seconds(memory.expires), "examined": False}
    fields |= sources.happened(profile, memory.text, at)
    if memory.happened:
        fields["happened_first"], fields["happened_last"] = memory.happened
    if memory.core_fact:
        fields["core_key"], fields["core_value"] = memory.core_fact
    if old := records.find(db, memory.id):
        edits.restate(db, old, **fields | {"private": old.private or memory.private})
        records.link(db, old.row, memory.sources)
    else:
        records.add(db, Record(sources=memory.sources, **fields))
