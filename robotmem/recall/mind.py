"""All that is held in memory for one person. It follows every commit to their store."""

import threading

import apsw
import numpy as np

from robotmem.recall.nearest import VectorIndex
from robotmem.recall.standing import Standing, read_standing
from robotmem.recall.table import TURN, Rows, Table, read_entries
from robotmem.store import vectors
from robotmem.store.database import Changes, Store

VECTORS_PER_STEP = 2000


class Mind:
    def __init__(self, store: Store) -> None:
        self.store = store
        self.lock = threading.RLock()
        """Held while reading any of the fields below. Nobody waits for a write to the disk while holding it."""
        self.table = Table()
        self.vectors: VectorIndex | None = None
        self.standing = Standing()
        self.version = 0
        """Rises with every change, so that an answer worked out earlier can be told to be stale."""
        self.loaded = False
        self._embedder: str | None = None
        self._unloaded: list[int] = []

    @property
    def catching_up(self) -> bool:
        return self.store.announcing or bool(self._unloaded)

    def has_vectors_of(self, fingerprint: str) -> bool:
        return self._embedder == fingerprint

    def load(self) -> None:
        """Makes keyword search ready. A large store's vectors follow through `load_vectors`."""
        if self.loaded:
            return
        with self.store.transaction() as db:  # it writes nothing, but no commit may slip past unseen
            if not self.loaded:
                self._follow(db, None)
                self.store.on_commit.append(self._follow)
                self.loaded = True

    def load_vectors(self) -> bool:
        """Loads a few more, newest first. Returns whether any are left."""
        if self._unloaded:
            with self.store.transaction() as db:
                self._load_step(db)
        return bool(self._unloaded)

    def end_conversation(self, name: str) -> None:
        pass

    def _follow(self, db: apsw.Connection, changes: Changes | None) -> None:
        fresh = read_entries(db, changes and changes.rows)
        changed = fresh["row"].astype(np.int64) if changes is None else np.fromiter(changes.rows, np.int64)
        only_turns = changes and changes.rows and not changes.erased and (fresh["kind"] == TURN).all()
        standing = self.standing if only_turns else read_standing(db)
        with self.lock:
            self.table.apply(changed, fresh)
            self.standing = standing
            if self._embedder != self.store.profile.embedder:
                self._embedder, self.vectors = self.store.profile.embedder, None
            self._note_vectors(changed)
            self.version += 1
        self._load_step(db)

    def _note_vectors(self, changed: Rows) -> None:
        embedded = self.table.entries["embedded"][changed]
        if self.vectors:
            self.vectors.reserve(len(self.table))
            self.vectors.drop(changed[~embedded])
            embedded &= ~self.vectors.holds(changed)
        self._unloaded += np.sort(changed[embedded]).tolist()

    def _load_step(self, db: apsw.Connection) -> None:
        if self._unloaded:
            rows, codes = vectors.read(db, self._unloaded[-VECTORS_PER_STEP:])
            with self.lock:
                if len(rows):
                    self.vectors = self.vectors or VectorIndex(codes.shape[1])
                    self.vectors.reserve(len(self.table))
                    self.vectors.put(rows, codes)
                del self._unloaded[-VECTORS_PER_STEP:]
                self.version += 1
