"""A person's changes to a memory."""

import apsw

from robotmem.store import audit, erasure, records, sources
from robotmem.store.profile import read_profile
from robotmem.store.records import Record


def reword(db: apsw.Connection, record: Record, text: str) -> None:
    """A learned memory becomes a source, so that learning leaves it alone and it syncs. Rewording one approves it."""
    if record.origin != "learned":
        erasure.unlearn(db, [record.row])
    records.update(
        db,
        record.row,
        text=text,
        origin="edited" if record.origin == "learned" else record.origin,
        revision=record.revision + 1,
        status="active",
        confidence=1.0,
        examined=False,
        core_key=None,
        core_value=None,
        **sources.happened(read_profile(db), text, record.at),
    )
    audit.note(db, "edited", record.id)
