"""A person's store as a list of entries, out and in."""

from collections.abc import Iterator

import apsw

from robotmem.protocol.archive import (
    Entry,
    GraveEntry,
    MarkEntry,
    MemoryEntry,
    ProfileEntry,
    TurnEntry,
)
from robotmem.protocol.envelope import MAX_BATCH, RequestError
from robotmem.store import records
from robotmem.store.profile import Profile, read_profile
from robotmem.store.records import Record

_PAGE_CHARACTERS = 250_000
# Graves and marks come first, so that an import that is cut short has let in nothing that they cover.
_SECTIONS = ("forgotten", "marks", "turns", "memories")
_AS_STORED = {"id", "text", "role", "speaker", "channel", "conversation", "revision", "confidence", "private", "status"}
_OF_A_MEMORY = _AS_STORED | {"origin", "kind", "category", "importance", "plan"}


def count(db: apsw.Connection) -> int:
    tables = ("profile", "graves", "privacy_marks", "memories")
    return sum(db.execute(f"SELECT count(*) FROM {table}").get for table in tables)


def page(db: apsw.Connection, cursor: str | None) -> tuple[list[Entry], str | None]:
    """The cursor is a position, so that writes between two pages neither repeat nor hide an entry."""
    profile = read_profile(db)
    section, _, after = (cursor or f"{_SECTIONS[0]}/").partition("/")
    if section not in _SECTIONS:
        raise RequestError("bad_request", "cursor: not a value that `export` returned")
    entries: list[Entry] = [] if cursor else [_profile_entry(profile)]
    characters = 0
    for name in _SECTIONS[_SECTIONS.index(section) :]:
        for position, entry in _section(db, profile, name, after if name == section else ""):
            entries.append(entry)
            characters += len(entry.text) if isinstance(entry, TurnEntry | MemoryEntry) else 0
            if len(entries) == MAX_BATCH or characters > _PAGE_CHARACTERS:
                return entries, f"{name}/{position}"
    return entries, None


def _section(db: apsw.Connection, profile: Profile, name: str, after: str) -> Iterator[tuple[str | int, Entry]]:
    if name == "forgotten":
        for (id,) in db.execute(
            "SELECT id FROM graves WHERE id > ? ORDER BY id LIMIT ?", (after, MAX_BATCH)
        ).fetchall():
            yield str(id), GraveEntry.model_validate({"type": "forgotten", "id": id})
    elif name == "marks":
        query = "SELECT id, private, revision FROM privacy_marks WHERE id > ? ORDER BY id LIMIT ?"
        for id, private, revision in db.execute(query, (after, MAX_BATCH)).fetchall():
            yield (
                str(id),
                MarkEntry.model_validate({"type": "mark", "id": id, "private": private, "revision": revision}),
            )
    else:
        clause = (
            f"WHERE row > CAST(? AS INTEGER) AND kind {'=' if name == 'turns' else '!='} 'turn' ORDER BY row LIMIT ?"
        )
        for record in records.select(db, clause, after, MAX_BATCH):
            yield record.row, (_turn_entry if name == "turns" else _memory_entry)(record, profile)


def _profile_entry(profile: Profile) -> ProfileEntry:
    return ProfileEntry(
        type="profile",
        name=profile.name,
        timezone=profile.timezone,
        consent=profile.enabled,
        since=None if profile.since is None else profile.local(profile.since),
        approve_first=profile.approve_first,
    )


def _turn_entry(record: Record, profile: Profile) -> TurnEntry:
    fields = {name: getattr(record, name) for name in _AS_STORED}
    return TurnEntry(type="turn", at=profile.local(record.at), used=record.used, sealed=record.sealed, **fields)


def _memory_entry(record: Record, profile: Profile) -> MemoryEntry:
    first, last, key, value = record.happened_first, record.happened_last, record.core_key, record.core_value
    return MemoryEntry(
        type="memory",
        at=profile.local(record.at),
        sources=list(record.sources),
        happened=(first, last) if first and last else None,
        expires=None if record.expires is None else profile.local(record.expires),
        core_fact=(key, value) if key and value else None,
        **{name: getattr(record, name) for name in _OF_A_MEMORY},
    )
