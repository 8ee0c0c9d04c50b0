"""SQLite for the hub, through apsw.

Python's own module uses the system's SQLite. With 3.40, `secure_delete` left a few rows in a thousand readable, in
pages that had been rebalanced. apsw brings a release that leaves none, but lacks the DB-API that SQLAlchemy speaks.
"""

from collections.abc import Iterable
from itertools import islice
from pathlib import Path
from types import SimpleNamespace
from typing import Any

import apsw
import sqlalchemy as sql

BUSY_MILLISECONDS = 20_000


def open_engine(path: Path) -> sql.Engine:
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    if not path.exists():
        path.touch(mode=0o600)
    module = SimpleNamespace(
        paramstyle="qmark",
        sqlite_version_info=tuple(map(int, apsw.sqlite_lib_version().split("."))),
        Binary=bytes,
        Error=apsw.Error,
        ProgrammingError=apsw.ConnectionClosedError,
    )
    engine = sql.create_engine(
        "sqlite://",
        module=module,
        creator=lambda: _Connection(path),
        # With one connection, requests queue in order instead of sleeping on the file's lock.
        poolclass=sql.QueuePool,
        pool_size=1,
        max_overflow=0,
        hide_parameters=True,
    )
    # SQLite's stand-in for FOR UPDATE.
    sql.event.listen(engine, "begin", lambda db: db.exec_driver_sql("BEGIN IMMEDIATE"))
    return engine


class _Connection:
    def __init__(self, path: Path) -> None:
        self._db = db = apsw.Connection(str(path))
        db.set_busy_timeout(BUSY_MILLISECONDS)
        db.pragma("journal_mode", "wal")
        db.pragma("synchronous", "full")
        db.pragma("secure_delete", "on")
        db.pragma("temp_store", "memory")
        db.set_update_hook(self._note_change)
        self.close = db.close
        self._log_holds_erased = True  # a kill may have come between an erasure and its checkpoint

    def _note_change(self, change: int, *_: object) -> None:
        self._log_holds_erased |= change == apsw.SQLITE_DELETE

    def create_function(self, name: str, arguments: int, function: Any, deterministic: bool = False) -> None:
        self._db.create_scalar_function(name, function, arguments, deterministic=deterministic)

    def cursor(self) -> "_Cursor":
        return _Cursor(self._db)

    def commit(self) -> None:
        """Deleted rows are zeroed in the file, but the write-ahead log keeps old pages until it is truncated."""
        if self._db.in_transaction:
            self._db.execute("COMMIT")
        if self._log_holds_erased:
            self._db.wal_checkpoint(mode=apsw.SQLITE_CHECKPOINT_TRUNCATE)
            self._log_holds_erased = False

    def rollback(self) -> None:
        if self._db.in_transaction:
            self._db.execute("ROLLBACK")


class _Cursor:
    def __init__(self, db: apsw.Connection) -> None:
        self._db, self._rows = db, db.cursor()
        self.description: Any = None
        self.close = self._rows.close

    @property
    def rowcount(self) -> int:
        return self._db.changes()

    @property
    def lastrowid(self) -> int:
        return self._db.last_insert_rowid()

    def execute(self, statement: str, parameters: Any = ()) -> None:
        # apsw describes a statement only while it runs, and one that finds no rows is over at once.
        self._rows.exec_trace = self._describe
        self._rows.execute(statement, parameters)

    def executemany(self, statement: str, parameters: Iterable[Any]) -> None:
        self._rows.executemany(statement, parameters)

    def _describe(self, cursor: apsw.Cursor, *_: object) -> bool:
        self.description = cursor.description or None
        return True

    def fetchone(self) -> Any:
        return self._rows.fetchone()

    def fetchmany(self, size: int) -> list[Any]:
        return list(islice(self._rows, size))

    def fetchall(self) -> list[Any]:
        return self._rows.fetchall()
