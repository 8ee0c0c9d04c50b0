"""Which memories are withheld in company. A source is private or not, and all else follows from its sources."""

from collections.abc import Iterable

import apsw

from robotmem.store import echoes, records
from robotmem.store.records import IN_LIST, Record, as_list


def mark(db: apsw.Connection, record: Record, private: bool) -> None:
    """A mark is a statement about sources, because each replica derives its own memories."""
    ids = [*record.sources, *([] if record.origin == "learned" else [record.id])]
    if record.origin == "learned" and not private:
        ids += (turn.id for turn in _leaned_on(db, record) if turn.private)
    db.executemany(
        "INSERT INTO privacy_marks VALUES (?1, ?2, 1) ON CONFLICT DO UPDATE SET private = ?2, revision = revision + 1",
        [(id, private) for id in ids],
    )
    apply_marks(db, ids)


def pin(db: apsw.Connection, conversations: Iterable[str] | None = None) -> None:
    """Marks the person's private turns, in these conversations or in all, before the request for secrecy is lost.

    A replica that never read "don't tell anyone" could not work it out. At revision 0, a person's own mark wins.
    """
    pinning = "INSERT OR IGNORE INTO privacy_marks SELECT id, 1, 0 FROM memories"
    secret = "private AND kind = 'turn' AND role = 'user'"
    if conversations is None:
        db.execute(f"{pinning} WHERE {secret}")
    else:
        db.execute(f"{pinning} WHERE {secret} AND conversation {IN_LIST}", (as_list(conversations),))


def apply_marks(db: apsw.Connection, ids: Iterable[str]) -> None:
    """Carries out the marks on these sources. Ids that are absent or unmarked are ignored."""
    listed = as_list(ids)
    # Where two marks cover one reply, the private one is applied last and so wins.
    for private in (False, True):
        marked = records.select(
            db, f"WHERE id IN (SELECT id FROM privacy_marks WHERE id {IN_LIST} AND private = ?)", listed, private
        )
        if marked:
            cover(db, marked, private)


def cover(db: apsw.Connection, sources: list[Record], private: bool) -> None:
    """Sets the privacy of sources, of the replies that repeat them, and of all that is made of either."""
    rows = [source.row for source in sources]
    made = db.execute(f"SELECT id FROM sources JOIN memories ON row = memory WHERE turn {IN_LIST}", (as_list(rows),))
    told = [source for source in sources if source.role == "user"]
    replies = echoes.replies_to(db, told, [*(source.id for source in sources), *(id for (id,) in made)])
    rows += (reply.row for reply in replies if private or not draws_on_private(db, reply, besides=rows))
    db.execute(
        f"""UPDATE memories
        SET private = coalesce((SELECT private FROM privacy_marks mark WHERE mark.id = memories.id), ?)
        WHERE row {IN_LIST}""",
        (private, as_list(rows)),
    )
    spread(db, rows)


def spread(db: apsw.Connection, rows: Iterable[int]) -> None:
    """Makes each memory that rests on these turns private if any of its turns is."""
    db.execute(
        """WITH changed AS (SELECT value FROM json_each(?))
        UPDATE memories AS made SET private = EXISTS (
            SELECT 1 FROM memories WHERE private AND row IN (
                SELECT turn FROM sources WHERE memory = made.row
                UNION SELECT leans_on FROM claims WHERE memory = made.row
            )
        ) OR (origin != 'learned' AND coalesce(
            (SELECT private FROM privacy_marks mark WHERE mark.id = made.id), made.private
        ))
        WHERE row IN (
            SELECT memory FROM sources WHERE turn IN changed UNION SELECT memory FROM claims WHERE leans_on IN changed
        )""",
        (as_list(rows),),
    )


def marked(db: apsw.Connection, id: str) -> bool | None:
    private = db.execute("SELECT private FROM privacy_marks WHERE id = ?", (id,)).get
    return None if private is None else bool(private)


def draws_on_private(db: apsw.Connection, reply: Record, besides: Iterable[int] = ()) -> bool:
    if not reply.used:
        return False
    query = f"""SELECT 1 FROM memories used WHERE id {IN_LIST} AND private AND row NOT {IN_LIST}
        AND NOT EXISTS (SELECT 1 FROM sources WHERE memory = used.row AND turn {IN_LIST}) LIMIT 1"""
    others = as_list(besides)
    return bool(db.execute(query, (as_list(reply.used), others, others)).get)


def _leaned_on(db: apsw.Connection, record: Record) -> list[Record]:
    return records.select(db, "WHERE row IN (SELECT leans_on FROM claims WHERE memory = ?)", record.row)
