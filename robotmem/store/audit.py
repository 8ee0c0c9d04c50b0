"""The trail of what became of each memory, and why. It holds ids and never words."""

import apsw

from robotmem.protocol.learning import Action, AuditEntry

ENTRIES_KEPT = 20_000


def note(db: apsw.Connection, action: Action, memory: str, cause: str | None = None) -> None:
    db.execute("INSERT INTO audit (action, memory, cause) VALUES (?, ?, ?)", (action, memory, cause))
    db.execute("DELETE FROM audit WHERE seq <= last_insert_rowid() - ?", (ENTRIES_KEPT,))


def last_seq(db: apsw.Connection) -> int:
    return int(db.execute("SELECT coalesce(max(seq), 0) FROM audit").get)


def tally(db: apsw.Connection, after: int) -> dict[Action, int]:
    return dict(db.execute("SELECT action, count(*) FROM audit WHERE seq > ? GROUP BY action", (after,)))


def latest(db: apsw.Connection, memory: str | None, limit: int) -> list[AuditEntry]:
    found = db.execute(
        """SELECT seq, action, memory, cause FROM audit WHERE ?1 IS NULL OR ?1 IN (memory, cause)
        ORDER BY seq DESC LIMIT ?2""",
        (memory, limit),
    )
    return [AuditEntry(seq=seq, action=action, memory=id, cause=cause) for seq, action, id, cause in found]
