"""One person's file: its connections and transactions."""

import hashlib
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path

import apsw
import sqlite_vec

from robotmem.store.profile import Profile, read_profile, update_profile
from robotmem.store.schema import StorageError, migrate
from robotmem.text.terms import index_terms

BUSY_MILLISECONDS = 20_000
WAL_BYTES_KEPT = 4 << 20

# Whoever writes, and with whatever SQL, these tell the indexes in memory and the scrubbing of the log.
_WATCHERS = """
CREATE TEMP TRIGGER added AFTER INSERT ON main.memories BEGIN SELECT touched(new.row, 0); END;
CREATE TEMP TRIGGER changed AFTER UPDATE ON main.memories BEGIN SELECT touched(new.row, new.text != old.text); END;
CREATE TEMP TRIGGER erased AFTER DELETE ON main.memories BEGIN SELECT touched(old.row, 1); END;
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


def store_path(data_dir: Path, person: str) -> Path:
    # A hash is a safe name for any id, and tells nothing about who it is.
    return data_dir / "people" / f"{hashlib.sha256(person.encode()).hexdigest()[:32]}.db"


def connect(path: Path, flags: int = apsw.SQLITE_OPEN_READWRITE | apsw.SQLITE_OPEN_CREATE) -> apsw.Connection:
    db = apsw.Connection(str(path), flags=flags)
    db.set_busy_timeout(BUSY_MILLISECONDS)
    db.enable_load_extension(True)
    db.load_extension(sqlite_vec.loadable_path())
    db.enable_load_extension(False)
    db.create_scalar_function("index_terms", lambda text: index_terms(str(text)), 1, deterministic=True)
    db.pragma("secure_delete", "on")
    db.pragma("foreign_keys", "on")
    db.pragma("temp_store", "memory")  # a temporary file would put people's words outside the data folder
    return db


class Store:
    """One writer at a time, and readers that never wait for it."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.on_commit: list[Callable[[apsw.Connection, Changes], None]] = []
        self.announcing = False
        """True while readers may see a commit that `on_commit` has not yet passed on."""
        self._writing = threading.RLock()
        self._readers_changed = threading.Condition()
        self._idle_readers: list[apsw.Connection] = []
        self._busy_readers = 0
        self._closed = False
        self._changes = Changes()
        # A kill may have come between an erasure and its scrubbing.
        self._log_holds_erased = True
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        if not path.exists():
            path.touch(mode=0o600)
        self._db = connect(path)
        try:
            self._prepare()
        except BaseException:
            self._db.close()
            raise

    def _prepare(self) -> None:
        self._db.pragma("journal_mode", "wal")
        self._db.pragma("journal_size_limit", WAL_BYTES_KEPT)
        migrate(self._db)
        self._db.create_scalar_function("touched", self._touched, 2)
        self._db.execute(_WATCHERS)
        self.profile: Profile = read_profile(self._db)
        self._scrub()

    def _touched(self, *values: object) -> None:
        row, erased = values
        assert isinstance(row, int)
        self._changes.rows.add(row)
        if erased:
            self._changes.erased.add(row)

    @contextmanager
    def transaction(self, durable: bool = True, erases: bool = False) -> Iterator[apsw.Connection]:
        """All or nothing. When it ends, the indexes in memory agree and erased text has left the disk.

        Work that can be redone need not be `durable`, which spares the flash. Erased memories are noticed; say `erases`
        when removing anything else that tells what was said.
        """
        with self._writing:
            self._require_open()
            self._log_holds_erased |= erases
            if self._db.in_transaction:
                with self._db:
                    yield self._db
                return
            self._db.pragma("synchronous", "full" if durable else "normal")
            changes = self._changes = Changes()
            before = self._db.total_changes()
            try:
                with self._db:
                    yield self._db
                    self.announcing = self._db.total_changes() != before
                self._log_holds_erased |= bool(changes.erased)
                if self.announcing:
                    self.profile = read_profile(self._db)
                    for listener in self.on_commit:
                        listener(self._db, changes)
            finally:
                self.announcing = False
            self._scrub()

    @contextmanager
    def reading(self) -> Iterator[apsw.Connection]:
        """One consistent view. Keep it short, and write nothing meanwhile: an erasure waits for it."""
        with self._readers_changed:
            self._require_open()
            self._busy_readers += 1
            db = self._idle_readers.pop() if self._idle_readers else None
        try:
            db = db or connect(self.path, apsw.SQLITE_OPEN_READONLY)
            with db:
                yield db
        finally:
            with self._readers_changed:
                self._busy_readers -= 1
                self._idle_readers += [db] if db else []
                self._readers_changed.notify_all()

    def _scrub(self) -> None:
        """Deleted rows are zeroed in the file, but the write-ahead log keeps old pages until it is truncated."""
        if self._log_holds_erased:
            self._db.wal_checkpoint(mode=apsw.SQLITE_CHECKPOINT_TRUNCATE)
            self._log_holds_erased = False

    def _require_open(self) -> None:
        if self._closed:
            raise StoreClosed("the store was closed while this was under way; try again")

    def close(self) -> None:
        with self._writing, self._readers_changed:
            self._closed = True
            self._readers_changed.wait_for(lambda: not self._busy_readers)
            for db in (*self._idle_readers, self._db):
                db.close()

    def destroy(self, epoch: str) -> None:
        """Closes the store and leaves in its place an empty one, which knows only its epoch."""
        blank = Store(self.path.with_suffix(".blank"))
        with blank.transaction() as db:
            update_profile(db, epoch=epoch)
        blank.close()
        self.close()
        for companion in self.path.parent.glob(f"{self.path.name}?*"):
            companion.unlink()
        blank.path.replace(self.path)
