"""All that the hub holds of one person, under that person's lock."""

import hashlib
import secrets
from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import contextmanager
from itertools import islice
from typing import Literal

import sqlalchemy as sql
from sqlalchemy import Connection, Engine
from sqlalchemy.dialects import postgresql, sqlite

from robotmem.hub.database import entries, history, people, phones, retired
from robotmem.protocol.changes import Mark, Source
from robotmem.protocol.standing import Standing

EntryType = Literal["erased", "sealed", "marks", "sources"]
"""The fields of `Changes`."""
ROWS_AT_ONCE = 2000


def in_batches(values: Iterable[str]) -> Iterator[list[str]]:
    """Databases limit the parameters of a statement."""
    rest = iter(values)
    while batch := list(islice(rest, ROWS_AT_ONCE)):
        yield batch


def enrol(db: Connection, person: str) -> None:
    """Gives a person the row that their writers lock."""
    insert = postgresql.insert if db.dialect.name == "postgresql" else sqlite.insert
    new = insert(people).values(person=person, standing="{}", seq=0, version="new")
    if db.execute(new.on_conflict_do_nothing().returning(people.c.person)).all():
        db.execute(history.insert().values(person=person, version="new"))


@contextmanager
def open_ledger(engine: Engine, person: str) -> Iterator["Ledger"]:
    """One transaction. Numbers are given out under the lock, so they commit in order and no cursor skips one."""
    with engine.begin() as db:
        ledger = Ledger(db, person)
        yield ledger
        ledger.save()


class Ledger:
    def __init__(self, db: Connection, person: str) -> None:
        self.db, self.person = db, person
        row = db.execute(people.select().where(people.c.person == person).with_for_update()).one()
        self.standing = Standing.model_validate_json(row.standing)
        self.seq: int = row.seq
        self.version: str = row.version
        self._saved = self.standing, self.seq
        self._own = entries.c.person == person

    def save(self) -> None:
        """Gives what has changed a new version."""
        if (self.standing, self.seq) == self._saved:
            return
        self._saved, self.version = (self.standing, self.seq), secrets.token_hex(8)
        values = {"standing": self.standing.model_dump_json(), "seq": self.seq, "version": self.version}
        self.db.execute(people.update().where(people.c.person == self.person).values(values))
        self.db.execute(history.insert().values(person=self.person, version=self.version))

    def has_had(self, version: str) -> bool:
        return self.db.execute(history.select().filter_by(person=self.person, version=version)).first() is not None

    def adopt(self, standing: Standing) -> None:
        """A new epoch erases everything else."""
        if standing.epoch != self.standing.epoch:
            self._retire_ids()
            for table in (entries, history, phones):
                self.db.execute(table.delete().where(table.c.person == self.person))
        self.standing = standing

    def _retire_ids(self) -> None:
        ids = self.db.scalars(sql.select(entries.c.id).where(self._own).distinct()).all()
        for batch in in_batches(ids):
            if new := set(batch) - self.retired(batch):
                self.db.execute(retired.insert(), [{"person": self.person, "digest": _digest(id)} for id in new])

    def retired(self, ids: Collection[str]) -> set[str]:
        """Those of the ids that an earlier epoch used."""
        by_digest = {_digest(id): id for id in ids}
        query = sql.select(retired.c.digest).where(retired.c.person == self.person, retired.c.digest.in_(by_digest))
        return {by_digest[digest] for digest in self.db.scalars(query)}

    def present(self, type: EntryType, ids: Iterable[str]) -> set[str]:
        return set(self._bodies(type, ids))

    def sources(self, ids: Iterable[str]) -> dict[str, Source]:
        return {id: Source.model_validate_json(body) for id, body in self._bodies("sources", ids).items()}

    def marks(self, ids: Iterable[str]) -> dict[str, Mark]:
        return {id: Mark.model_validate_json(body) for id, body in self._bodies("marks", ids).items()}

    def _bodies(self, type: EntryType, ids: Iterable[str]) -> dict[str, str]:
        query = sql.select(entries.c.id, entries.c.body).where(self._own, entries.c.type == type)
        return {
            id: body for batch in in_batches(ids) for id, body in self.db.execute(query.where(entries.c.id.in_(batch)))
        }

    def sources_by_time(self) -> Iterator[Source]:
        query = (
            sql.select(entries.c.body).where(self._own, entries.c.at.is_not(None)).order_by(entries.c.at, entries.c.seq)
        )
        return map(Source.model_validate_json, self.db.scalars(query.execution_options(yield_per=ROWS_AT_ONCE)))

    def count_after(self, seq: int, is_source: bool) -> int:
        return self.db.execute(sql.select(sql.func.count()).where(self._after(seq, is_source))).scalar_one()

    def read_after(self, seq: int, is_source: bool, limit: int) -> list[tuple[int, EntryType, str, str | None]]:
        query = sql.select(entries.c.seq, entries.c.type, entries.c.id, entries.c.body).where(
            self._after(seq, is_source)
        )
        return [
            (seq, type, id, body) for seq, type, id, body in self.db.execute(query.order_by(entries.c.seq).limit(limit))
        ]

    def _after(self, seq: int, is_source: bool) -> sql.ColumnElement[bool]:
        return sql.and_(self._own, entries.c.is_source == is_source, entries.c.seq > seq)

    def put(self, type: EntryType, bodies: Mapping[str, Source | Mark | None]) -> None:
        """Adds or replaces entries, at the end of the order."""
        if not bodies:
            return
        self.remove(type, bodies)
        rows = [
            {
                "person": self.person,
                "type": type,
                "id": id,
                "seq": seq,
                "is_source": type == "sources",
                "at": body.at.timestamp() if isinstance(body, Source) else None,
                "body": body and body.model_dump_json(exclude_defaults=True),
            }
            for seq, (id, body) in enumerate(bodies.items(), self.seq + 1)
        ]
        self.db.execute(entries.insert(), rows)
        self.seq += len(rows)

    def remove(self, type: EntryType, ids: Iterable[str]) -> None:
        for batch in in_batches(ids):
            self.db.execute(entries.delete().where(self._own, entries.c.type == type, entries.c.id.in_(batch)))


def _digest(id: str) -> str:
    return hashlib.sha256(id.encode()).hexdigest()[:32]
