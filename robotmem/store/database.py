"""One person's file: its connections and transactions."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path

import apsw

from robotmem.store import files
from robotmem.store.connections import (
    BUSY_MILLISECONDS,
    SIGNS_OF_DAMAGE,
    UNWRITABLE,
    atomically,
    connect_frozen,
    connect_reader,
    connect_writer,
)
from robotmem.store.profile import Profile, read_profile
from robotmem.store.schema import StorageError, migrate

WAL_BYTES_KEPT = 4 << 20

# Whoever writes, and with whatever SQL, these tell the indexes in memory and the scrubbing of the log.
_WATCHERS = """
CREATE TEMP TRIGGER added AFTER INSERT ON main.memories BEGIN SELECT touched(new.row, 0); END;
CREATE TEMP TRIGGER changed AFTER UPDATE ON main.memories BEGIN SELECT touched(new.row, new.text != old.text); END;
CREATE TEMP TRIGGER erased AFTER DELETE ON main.memories BEGIN SELECT touched(old.row, 1); END;
CREATE TEMP TRIGGER buried AFTER DELETE ON main.memories WHEN old.origin != 'learned' BEGIN SELECT buried(); END;
CREATE TEMP TRIGGER retracted AFTER DELETE ON main.claims BEGIN SELECT retracted(); END;
CREATE TEMP TRIGGER linked AFTER INSERT ON main.sources BEGIN SELECT touched(new.memory, 0); END;
CREATE TEMP TRIGGER unlinked AFTER DELETE ON main.sources BEGIN SELECT touched(old.memory, 0); END;
"""


class StoreClosed(StorageError):
    """The person was purged, or the daemon is stopping. Work in flight is to be dropped."""


@dataclass
class Changes:
    """What a transaction did to `memories`."""

    rows: set[int] = field(default_factory=set)
    erased: set[int] = field(default_factory=set)
    """The rows that lost their text, by deletion or rewording."""
    buried: bool = False
    """Whether a source went, which is to say that something was forgotten."""
    retracted: bool = False
    """Whether a claim went. It holds words too, and may outlast those of its memory."""


class Store:
    """One writer at a time, and readers that never wait for it.

    On a full or read-only disk it opens frozen: it can be read, and each transaction tries to thaw it.
    """

    def __init__(self, path: Path) -> None:
        self.path = path
        self.on_commit: list[Callable[[apsw.Connection, Changes], None]] = []
        self.announcing = False
        """True while readers may see a commit that `on_commit` has not yet passed on."""
        self.suspect = False
        """Set by an error that damage would explain."""
        self.refusing = False
        """True from a write that the disk refused until one that it takes."""
        self.closed = False
        self._writing = threading.RLock()
        self._readers_changed = threading.Condition()
        self._idle_readers: list[apsw.Connection] = []
        self._busy_readers = 0
        self._changes = Changes()
        # A kill may have come between an erasure and its scrubbing.
        self._log_holds_erased = True
        if not path.exists():
            with files.successor(path, "rebuilt") as db:
                migrate(db)
        self._connect()
        self._scrub_if_possible()

    def _connect(self) -> None:
        try:
            self._adopt(connect_writer(self.path), frozen=False)
        except UNWRITABLE:
            self._adopt(connect_frozen(self.path), frozen=True)

    def _adopt(self, db: apsw.Connection, frozen: bool) -> None:
        try:
            if not frozen:
                db.pragma("journal_mode", "wal")
                db.pragma("journal_size_limit", WAL_BYTES_KEPT)
            migrate(db)
            db.create_scalar_function("touched", self._touched, 2)
            db.create_scalar_function("buried", self._buried, 0)
            db.create_scalar_function("retracted", self._retracted, 0)
            db.execute(_WATCHERS)
            self.profile: Profile = read_profile(db)
        except BaseException:
            db.close()
            raise
        self._db, self._frozen, self.refusing = db, frozen, frozen

    def _touched(self, *values: object) -> None:
        row, erased = values
        assert isinstance(row, int)
        self._changes.rows.add(row)
        if erased:
            self._changes.erased.add(row)

    def _buried(self, *_: object) -> None:
        self._changes.buried = True

    def _retracted(self, *_: object) -> None:
        self._changes.retracted = True

    @contextmanager
    def transaction(self, durable: bool = True, erases: bool = False) -> Iterator[apsw.Connection]:
        """All or nothing. When it ends, the indexes in memory agree and erased text has left the disk.

        Work that can be redone need not be `durable`, which spares the flash. Erased memories are noticed; say `erases`
        when removing anything else that tells what was said.
        """
        with self._writing:
            self._require_open()
            self._log_holds_erased |= erases
            try:
                if self._db.in_transaction:
                    with atomically(self._db):
                        yield self._db
                else:
                    yield from self._outermost(durable, erases)
            except SIGNS_OF_DAMAGE:
                self.suspect = True
                raise
            except UNWRITABLE:
                self.refusing = True
                raise

    def _outermost(self, durable: bool, erases: bool) -> Iterator[apsw.Connection]:
        if self._frozen:
            self._thaw()
        self._db.pragma("synchronous", "full" if durable else "normal")
        changes = self._changes = Changes()
        before = self._db.total_changes()
        try:
            with atomically(self._db):
                yield self._db
                if changes.buried:
                    # Nothing can be erased from a damaged file, so it goes whole.
                    files.discard_set_aside(self.path)
                self.announcing = self._db.total_changes() != before
            erases |= bool(changes.erased) or changes.retracted
            self._log_holds_erased |= erases
            if self.announcing:
                self.refusing = False
                self._announce(changes)
        finally:
            self.announcing = False
        if erases:
            self._scrub()
        else:
            self._scrub_if_possible()

    def _announce(self, changes: Changes) -> None:
        try:
            self.profile = read_profile(self._db)
            for listener in self.on_commit:
                listener(self._db, changes)
        except BaseException:
            self.closed = True  # what is held in memory has missed a commit, so it must be read afresh
            raise

    @contextmanager
    def reading(self) -> Iterator[apsw.Connection]:
        """One consistent view. Keep it short, and write nothing meanwhile: an erasure waits for it."""
        with self._readers_changed:
            self._require_open()
            self._busy_readers += 1
            db = self._idle_readers.pop() if self._idle_readers else None
        try:
            db = db or (connect_frozen if self._frozen else connect_reader)(self.path)
            with db:
                yield db
        except SIGNS_OF_DAMAGE:
            self.suspect = True
            raise
        finally:
            with self._readers_changed:
                self._busy_readers -= 1
                self._idle_readers += [db] if db else []
                self._readers_changed.notify_all()

    def _scrub(self) -> None:
        """Deleted rows are zeroed in the file, but the write-ahead log keeps old pages until it is truncated."""
        if self._frozen:
            raise StorageError("the disk is full or read-only")
        self._db.wal_checkpoint(mode=apsw.SQLITE_CHECKPOINT_TRUNCATE)
        self._log_holds_erased = False

    def _scrub_if_possible(self) -> None:
        """Takes up an earlier erasure that failed at its last step. Its caller was told, so nobody else need be."""
        if self._log_holds_erased and not self._frozen:
            self._db.set_busy_timeout(0)
            with suppress(apsw.BusyError, *UNWRITABLE):
                self._scrub()
            self._db.set_busy_timeout(BUSY_MILLISECONDS)

    def _thaw(self) -> None:
        with self._readers_changed:
            self._disconnect()
            try:
                self._connect()
            except BaseException:
                self.closed = True
                raise

    def _disconnect(self) -> None:
        self._readers_changed.wait_for(lambda: not self._busy_readers)
        while self._idle_readers:
            self._idle_readers.pop().close()
        self._db.close()

    def _require_open(self) -> None:
        if self.closed:
            raise StoreClosed("the store was closed while this was under way; try again")

    def close(self) -> None:
        with self._writing, self._readers_changed:
            self.closed = True
            self._disconnect()
