"""Forgetting."""

from collections.abc import Iterable

import apsw

from robotmem.store import audit, echoes, ledger, privacy, records
from robotmem.store.records import IN_LIST, Record, as_list


def reach(db: apsw.Connection, ids: Iterable[str]) -> list[Record]:
    """All that goes with these memories: their turns, the replies that repeat those, and what was made of either."""
    named = [records.require(db, id) for id in ids if not records.is_buried(db, id)]
    roots = records.select(db, f"WHERE id {IN_LIST}", as_list({id for one in named for id in (one.id, *one.sources)}))
    doomed = {record.row: record for record in (*roots, *_questions_answered(db, roots))}
    doomed |= {record.row: record for record in _made_of(db, doomed)}
    told = [
        record
        for record in doomed.values()
        if record.origin != "learned" and (record.role == "user" or record.row not in {root.row for root in roots})
    ]
    doomed |= {reply.row: reply for reply in echoes.replies_to(db, told, [record.id for record in doomed.values()])}
    doomed |= {record.row: record for record in _made_of(db, doomed)}
    return sorted(doomed.values(), key=lambda record: (record.at, record.row))


def erase(db: apsw.Connection, doomed: list[Record]) -> None:
    """Memories that other turns also support lose these as sources, and any wording that came from them."""
    db.executemany("INSERT OR IGNORE INTO graves VALUES (?)", [(one.id,) for one in doomed if one.origin != "learned"])
    ledger.remove(db, [record.row for record in doomed])
    privacy.pin(db, {one.conversation for one in doomed if one.private and one.kind == "turn" and one.conversation})
    for record in doomed:
        audit.note(db, "erased", record.id)


def unlearn(db: apsw.Connection, turn_rows: Iterable[int]) -> None:
    """Drops what was learned from turns whose words are about to change. Turns that leaned on them are read again."""
    rows = list(turn_rows)
    db.execute(
        f"UPDATE memories SET examined = 0 WHERE row IN (SELECT source FROM claims WHERE leans_on {IN_LIST})",
        (as_list(rows),),
    )
    ledger.withdraw(db, rows)


def seal(db: apsw.Connection, turn_rows: Iterable[int]) -> None:
    """Drops what was learned from turns, for good."""
    rows = list(turn_rows)
    ledger.withdraw(db, rows)
    db.execute(f"UPDATE memories SET sealed = 1 WHERE row {IN_LIST} AND NOT sealed", (as_list(rows),))


def purge_memories(db: apsw.Connection) -> int:
    """Erases all but the turns, and seals those so that nothing is learned from them again."""
    db.execute("INSERT OR IGNORE INTO graves SELECT id FROM memories WHERE origin IN ('explicit', 'edited')")
    erased = len(db.execute("DELETE FROM memories WHERE kind != 'turn' RETURNING row").fetchall())
    db.execute("DELETE FROM jobs; DELETE FROM unconsolidated; DELETE FROM audit")
    db.execute("UPDATE memories SET sealed = 1 WHERE NOT sealed")
    privacy.pin(db)
    return erased


def _questions_answered(db: apsw.Connection, roots: list[Record]) -> list[Record]:
    """After a "yes", it is the robot's question that holds the fact."""
    return records.select(
        db,
        f"WHERE role = 'assistant' AND row IN (SELECT leans_on FROM claims WHERE source {IN_LIST})",
        as_list(root.row for root in roots),
    )


def _made_of(db: apsw.Connection, rows: Iterable[int]) -> list[Record]:
    """The memories that cannot stand without these: summaries, edits, and facts that no other turn supports."""
    return records.select(
        db,
        """WHERE row IN (
            WITH gone AS (SELECT value FROM json_each(?))
            SELECT row FROM memories made WHERE row IN (
                SELECT memory FROM sources WHERE turn IN gone UNION SELECT memory FROM claims WHERE leans_on IN gone
            ) AND (origin != 'learned' OR NOT EXISTS (
                SELECT 1 FROM claims
                WHERE memory = made.row AND source NOT IN gone AND coalesce(leans_on, 0) NOT IN gone
            ))
        )""",
        as_list(rows),
    )
