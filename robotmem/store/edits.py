"""A person's changes to a memory."""

from typing import Any

import apsw

from robotmem.store import audit, erasure, records, sources
from robotmem.store.profile import read_profile
from robotmem.store.records import Record


def reword(db: apsw.Connection, record: Record, text: str) -> None:
    """A learned memory becomes a source, so that learning leaves it alone and it syncs. Rewording one approves it."""
    restate(
        db,
        record,
        text=text,
        origin="edited" if record.origin == "learned" else record.origin,
        revision=record.revision + 1,
        confidence=1.0,
        **sources.happened(read_profile(db), text, record.at),
    )
    audit.note(db, "edited", record.id)


def restate(db: apsw.Connection, record: Record, **stated: Any) -> None:
    """Puts a new version in a memory's place, whether it was made here, synced or imported. The old words all go."""
    if record.origin != "learned":
        erasure.unlearn(db, [record.row])
    unread = {"status": "active", "examined": False, "core_key": None, "core_value": None}
    records.update(db, record.row, **unread | stated)
