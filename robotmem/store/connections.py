"""Ways to open a store's file, and what can go wrong with it."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import apsw
import sqlite_vec

from robotmem.text.terms import index_terms

BUSY_MILLISECONDS = 20_000

UNWRITABLE = (apsw.CantOpenError, apsw.FullError, apsw.IOError, apsw.PermissionsError, apsw.ReadOnlyError, OSError)
"""The disk is full, read-only or failing. The file may well be sound."""

SIGNS_OF_DAMAGE = (apsw.CorruptError, apsw.NotADBError, apsw.SQLError, UnicodeDecodeError)
"""Reason to check the file. sqlite-vec reports damage as a plain SQL error."""


def connect_writer(path: Path) -> apsw.Connection:
    db = _connect(path, apsw.SQLITE_OPEN_READWRITE)
    if db.readonly("main"):  # SQLite settles for less without a word
        db.close()
        raise apsw.ReadOnlyError("the file or its disk is read-only")
    return db


def connect_reader(path: Path) -> apsw.Connection:
    return _connect(path, apsw.SQLITE_OPEN_READONLY)


def connect_frozen(path: Path) -> apsw.Connection:
    """Reads without the log's shared index, which needs room on the disk. Nobody may write meanwhile."""
    if not log_of(path).exists():
        return _connect(path, apsw.SQLITE_OPEN_READONLY, "immutable=1")
    # An exclusive connection indexes the log in its own memory, and without locks any number can be exclusive.
    return _connect(path, apsw.SQLITE_OPEN_READONLY, "vfs=unix-none", "PRAGMA locking_mode = exclusive")


def connect_visitor(path: Path, damaged: bool = False) -> apsw.Connection:
    """Reads a store whether or not a daemon has it open, on any disk."""
    # With this pragma, SQLite reads on although the file is cut short or part of its schema is lost.
    first = "PRAGMA writable_schema = on" if damaged else ""
    try:
        return _connect(path, apsw.SQLITE_OPEN_READONLY, first=first)
    except UNWRITABLE:
        return connect_frozen(path)


def connect_in_memory() -> apsw.Connection:
    return _connect(Path(), apsw.SQLITE_OPEN_READWRITE, "mode=memory")


@contextmanager
def atomically(db: apsw.Connection) -> Iterator[None]:
    """Unlike `with db`, it keeps the cause when SQLite has rolled back by itself, as it does on a full disk."""
    nested = db.in_transaction
    db.execute("SAVEPOINT step")
    try:
        yield
        db.execute("RELEASE step")
    except BaseException:
        if db.in_transaction:
            db.execute("ROLLBACK TO step; RELEASE step" if nested else "ROLLBACK")
        raise


def log_of(path: Path) -> Path:
    return path.with_name(f"{path.name}-wal")


def _connect(path: Path, flags: int, query: str = "", first: str = "") -> apsw.Connection:
    db = apsw.Connection(f"{path.absolute().as_uri()}?{query}", flags=flags | apsw.SQLITE_OPEN_URI)
    try:
        db.set_busy_timeout(BUSY_MILLISECONDS)
        db.config(apsw.SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, flags == apsw.SQLITE_OPEN_READONLY)
        db.execute(first).fetchall()
        db.enable_load_extension(True)
        db.load_extension(sqlite_vec.loadable_path())
        db.enable_load_extension(False)
        db.create_scalar_function("index_terms", lambda *text: index_terms(str(*text)), 1, deterministic=True)
        db.pragma("secure_delete", "on")
        db.pragma("foreign_keys", "on")
        db.pragma("temp_store", "memory")  # a temporary file would put people's words outside the data folder
        db.pragma("user_version")  # SQLite opens the log only at the first read
    except BaseException:
        db.close()
        raise
    return db
