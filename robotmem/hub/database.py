"""The hub's tables, on SQLite or PostgreSQL."""

from pathlib import Path

import sqlalchemy as sql
from sqlalchemy import BigInteger, Boolean, Column, Connection, Dialect, Engine, Float, Index, Integer, Table, Text

from robotmem.errors import RobotmemError
from robotmem.hub import sqlite

FORMAT_VERSION = 1
SQLITE_FILE = "hub.db"
SCHEMA_LOCK = 0x726F626F


class Id(sql.TypeDecorator[str]):
    """An id may hold any character, and PostgreSQL's text cannot hold NUL."""

    impl = sql.LargeBinary
    cache_ok = True

    def process_bind_param(self, value: str | None, dialect: Dialect) -> bytes | None:
        return None if value is None else value.encode()

    def process_result_value(self, value: bytes | None, dialect: Dialect) -> str | None:
        return None if value is None else value.decode()


metadata = sql.MetaData()
formats = Table("formats", metadata, Column("version", Integer, nullable=False))
people = Table(
    "people",
    metadata,
    Column("person", Id, primary_key=True),
    Column("standing", Text, nullable=False),
    Column("seq", BigInteger, nullable=False),
    Column("version", Text, nullable=False),
)
# Every version that a person has had. A cursor that names another comes from a history that was lost.
history = Table("history", metadata, Column("person", Id, primary_key=True), Column("version", Text, primary_key=True))
# The latest of each source and statement. One that changes takes a new `seq`.
entries = Table(
    "entries",
    metadata,
    Column("person", Id, primary_key=True),
    Column("type", Text, primary_key=True),
    Column("id", Id, primary_key=True),
    Column("seq", BigInteger, nullable=False),
    Column("is_source", Boolean, nullable=False),
    Column("at", Float),  # of a source
    Column("body", Text),
    Index("entries_in_order", "person", "is_source", "seq"),
    Index("entries_by_time", "person", "at", "seq"),
)
# Digests of the ids of earlier epochs, because a backend's retry does not say which epoch it is from.
retired = Table("retired", metadata, Column("person", Id, primary_key=True), Column("digest", Text, primary_key=True))
tokens = Table(
    "tokens",
    metadata,
    Column("digest", Text, primary_key=True),
    Column("person", Id, primary_key=True),
    Column("created", Float, nullable=False),
)
phones = Table(
    "phones",
    metadata,
    Column("number", Text, primary_key=True),
    Column("person", Id, nullable=False, index=True),
    Column("link", Text, nullable=False, unique=True),  # stands for the number in callback addresses
)


def open_database(data_dir: Path, url: str | None = None) -> Engine:
    """PostgreSQL at `url`, or else SQLite in `data_dir`."""
    try:
        engine = _postgres(url) if url else sqlite.open_engine(data_dir / SQLITE_FILE)
        with engine.begin() as db:
            _prepare(db)
    except sql.exc.DBAPIError as error:
        raise RobotmemError(f"cannot open the hub's database: {error.orig}") from None
    except OSError as error:
        raise RobotmemError(f"cannot open the hub's database: {error}") from None
    return engine


def _postgres(url: str) -> Engine:
    scheme, _, rest = url.partition("://")
    if scheme not in ("postgres", "postgresql", "postgresql+psycopg"):
        raise RobotmemError("the database URL must start with postgresql://; for SQLite, give --data-dir instead")
    try:
        # A writer that has waited for a person's row must then see what the writer before it committed.
        return sql.create_engine(
            f"postgresql+psycopg://{rest}", isolation_level="READ COMMITTED", pool_pre_ping=True, hide_parameters=True
        )
    except ValueError:
        raise RobotmemError("the database URL is malformed") from None


def _prepare(db: Connection) -> None:
    if db.dialect.name == "postgresql":
        db.execute(sql.select(sql.func.pg_advisory_xact_lock(SCHEMA_LOCK)))  # several processes may start at once
    formats.create(db, checkfirst=True)
    version = db.scalar(sql.select(formats.c.version))
    if version is None:
        metadata.create_all(db)
        db.execute(formats.insert().values(version=FORMAT_VERSION))
    elif version > FORMAT_VERSION:
        raise RobotmemError(f"the hub's database has format {version}; this release reads up to {FORMAT_VERSION}")
