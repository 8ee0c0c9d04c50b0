"""Puts a new file in a closed store's place: an empty one, or one made of all that can still be read."""

import shutil
from collections.abc import Iterator
from contextlib import closing, suppress
from pathlib import Path

import apsw

from robotmem.protocol.standing import ACTS, next_epoch
from robotmem.store import erasure, files
from robotmem.store.connections import SIGNS_OF_DAMAGE, atomically, connect_in_memory, connect_visitor
from robotmem.store.profile import Profile, update_profile
from robotmem.store.schema import FORMAT_VERSION, StorageError, Value, migrate, read_version

# A failing disk may refuse to read single pages.
UNREADABLE = (*SIGNS_OF_DAMAGE, apsw.IOError)
# After this many reads in a row have failed, the search for the next sound page takes ever longer strides.
PATIENT_READS = 256
LAST_ROW = 1 << 40
# A long text goes on in pages of its own, and SQLite cannot tell when the last of them was wiped.
WIPED = "\0" * 8

_PLAIN_TABLES = """SELECT name, wr FROM pragma_table_list
WHERE schema = 'main' AND type = 'table' AND name NOT LIKE 'sqlite%' AND name NOT LIKE 'vectors%'"""


def purge(path: Path, epoch: str | None, now: float) -> int:
    """Leaves a store that knows only its epoch, by default the next. Returns how many memories went, if it can tell."""
    files.settle(path)
    old_epoch, count = Profile.epoch, 0
    with suppress(*UNREADABLE, apsw.CantOpenError, ValueError), closing(connect_visitor(path, damaged=True)) as old:
        old_epoch = ACTS.dump_json(ACTS.validate_json(old.execute("SELECT epoch FROM profile").get)).decode()
        count = old.execute("SELECT count(*) FROM memories").get
    with files.successor(path, "purged") as new:
        migrate(new)
        update_profile(new, epoch=epoch or next_epoch(old_epoch, now))
    return count


def require_room(path: Path) -> None:
    if shutil.disk_usage(path.parent).free < path.stat().st_size:
        raise StorageError("the disk has no room to rebuild the store")


def rebuild(path: Path, damaged: bool, person: str | None = None) -> None:
    """Copies what can be read and indexes it afresh. A damaged file is set aside."""
    with files.successor(path, "salvaged" if damaged else "rebuilt") as new:
        new.pragma("foreign_keys", "off")
        with closing(_remains(path)) as old:
            migrate(new, read_version(old) or FORMAT_VERSION)
            whole = _copy(old, new, damaged)
        if not whole and not damaged:
            raise StorageError("part of the store could not be read")
        migrate(new)
        new.pragma("foreign_keys", "on")
        with atomically(new):
            whole &= not _drop_dangling(new)
            # Turns that outlive the profile must still be listed as somebody's, so that they can be reviewed.
            new.execute("UPDATE profile SET person = ? WHERE person IS NULL AND (SELECT 1 FROM memories)", (person,))
            _start_afresh(new, relearn=not whole, resync=damaged or not whole)


def _remains(path: Path) -> apsw.Connection:
    try:
        return connect_visitor(path, damaged=True)
    except SIGNS_OF_DAMAGE:
        return connect_in_memory()


def _copy(old: apsw.Connection, new: apsw.Connection, damaged: bool) -> bool:
    """Returns whether nothing was lost. Triggers would take the copying for news, so they are lifted meanwhile."""
    triggers = list(new.execute("SELECT name, sql FROM sqlite_schema WHERE type = 'trigger'"))
    tables = list(new.execute(_PLAIN_TABLES))
    with atomically(new):
        for name, _ in triggers:
            new.execute(f"DROP TRIGGER {name}")
        outcomes = [_copy_table(old, new, table, not keyed, damaged) for table, keyed in tables]
        new.execute("INSERT INTO words (rowid, terms) SELECT row, index_terms(text) FROM memories")
        for _, definition in triggers:
            new.execute(definition)
    return all(outcomes)


def _copy_table(old: apsw.Connection, new: apsw.Connection, table: str, numbered: bool, damaged: bool) -> bool:
    columns = [f'"{name}"' for (name,) in new.execute("SELECT name FROM pragma_table_info(?)", (table,))]
    select = f"SELECT {'rowid' if numbered else 0}, {', '.join(columns)} FROM {table} NOT INDEXED"
    whole = True
    for row in _by_number(old, select) if numbered else _from_both_ends(old, select):
        if row is None or (damaged and any(isinstance(value, str) and WIPED in value for value in row)):
            whole = False
            continue
        try:
            new.execute(f"REPLACE INTO {table} ({', '.join(columns)}) VALUES ({', '.join('?' * len(row))})", row)
        except (apsw.ConstraintError, apsw.MismatchError):
            whole = False
    return whole


def _by_number(db: apsw.Connection, select: str) -> Iterator[tuple[Value, ...] | None]:
    """Reads around bad pages. None stands for rows that are lost."""
    start, failures = 0, 0
    while start < LAST_ROW:
        try:
            for number, *values in db.execute(f"{select} WHERE rowid >= ? ORDER BY rowid", (start,)):
                start, failures = max(start, number) + 1, 0
                yield tuple(values)
            return
        except UNREADABLE:
            failures += 1
            start += max(1, int(1.05 ** (failures - PATIENT_READS)))
            yield None


def _from_both_ends(db: apsw.Connection, select: str) -> Iterator[tuple[Value, ...] | None]:
    for order in ("2", "2 DESC"):
        try:
            yield from (row[1:] for row in db.execute(f"{select} ORDER BY {order}"))
            return
        except UNREADABLE:
            yield None


def _drop_dangling(db: apsw.Connection) -> int:
    """Removes the rows that refer to a lost one."""
    before = db.total_changes()
    references = db.execute(
        """SELECT tables.name, "from", "table" FROM sqlite_schema tables, pragma_foreign_key_list(tables.name)
        WHERE tables.type = 'table' AND tables.name IN (SELECT "table" FROM pragma_foreign_key_check)"""
    ).fetchall()
    for table, column, parent in references:
        key = db.execute("SELECT name FROM pragma_table_info(?) WHERE pk", (parent,)).get
        db.execute(
            f'DELETE FROM {table} WHERE "{column}" NOT NULL AND "{column}" NOT IN (SELECT "{key}" FROM {parent})'
        )
    return db.total_changes() - before


def _start_afresh(db: apsw.Connection, relearn: bool, resync: bool) -> None:
    db.execute("UPDATE memories SET vector = 'pending' WHERE vector = 'done'; UPDATE profile SET embedder = NULL")
    if relearn:
        # A fact that has lost its link to a turn would outlive the forgetting of that turn.
        erasure.unlearn(db, [row for (row,) in db.execute("SELECT row FROM memories WHERE origin != 'learned'")])
        db.execute("DELETE FROM memories WHERE origin = 'learned'")
        db.execute("UPDATE memories SET examined = 0, status = iif(kind = 'turn', 'active', status)")
    if resync:
        # Without a cursor, the next sync compares everything, and so brings back what was lost.
        db.execute("UPDATE replica SET cursor = NULL; DELETE FROM outbox")
