"""A person's changes to a memory."""

import apsw

from robotmem.store import erasure, records, sources
from robotmem.store.profile import read_profile
from robotmem.store.records import Record


def reword(db: apsw.Connection, record: Record, text: str) -> None:
    """A learned memory becomes a source, so that learning leaves it alone and it syncs."""
    if record.kind == "turn":
        erasure.unlearn(db, [record.row])
    records.update(
        db,
        record.row,
        text=text,
        origin="edited" if record.origin == "learned" else record.origin,
        revision=record.revision + 1,
        examined=False,
        **sources.happened(read_profile(db), text, record.at),
    )
