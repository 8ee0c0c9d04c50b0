"""Which memories are withheld in company."""

import apsw

from robotmem.store import erasure, records
from robotmem.store.records import Record


def mark(db: apsw.Connection, record: Record, private: bool) -> None:
    """A mark is a statement about sources, because each replica derives its own memories."""
    for id in record.sources or [record.id]:
        db.execute(
            "INSERT INTO privacy_marks VALUES (?1, ?2, 1) ON CONFLICT DO UPDATE SET private = ?2, revision = revision + 1",
            (id, private),
        )
    for covered in erasure.reach(db, [record.id]):
        records.update(db, covered.row, private=private)
