"""Forgetting."""

from collections.abc import Iterable

import apsw

from robotmem.store import records
from robotmem.store.records import IN_LIST, Record, as_list


def reach(db: apsw.Connection, ids: Iterable[str]) -> list[Record]:
    """All that goes with these memories: their source turns, and whatever was made from those."""
    named = [records.require(db, id) for id in ids if not records.is_buried(db, id)]
    roots = as_list({id for record in named for id in (record.id, *record.sources)})
    return records.select(
        db,
        f"""WHERE id {IN_LIST} OR row IN (
            SELECT memory FROM sources JOIN memories said ON said.row = turn WHERE said.id {IN_LIST}
        ) ORDER BY at, row""",
        roots,
        roots,
    )


def erase(db: apsw.Connection, doomed: list[Record]) -> None:
    db.executemany(
        "INSERT OR IGNORE INTO graves VALUES (?)", [(record.id,) for record in doomed if record.origin != "learned"]
    )
    db.execute(f"DELETE FROM memories WHERE row {IN_LIST}", (as_list(record.row for record in doomed),))


def unlearn(db: apsw.Connection, turn_rows: Iterable[int]) -> None:
    """Drops what was learned from turns whose words are about to change."""
    db.execute(
        f"DELETE FROM memories WHERE origin = 'learned' AND row IN (SELECT memory FROM sources WHERE turn {IN_LIST})",
        (as_list(turn_rows),),
    )


def purge_memories(db: apsw.Connection) -> int:
    """Erases all but the turns, and seals those so that nothing is learned from them again."""
    doomed = records.select(db, "WHERE kind != 'turn'")
    erase(db, doomed)
    db.execute("UPDATE memories SET sealed = 1 WHERE NOT sealed")
    return len(doomed)
