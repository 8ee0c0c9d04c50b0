"""All that is held in memory for one person. It follows every commit to their store."""

import threading
from collections.abc import Iterable

import apsw
import numpy as np

from robotmem.recall.nearest import VectorIndex
from robotmem.recall.short_term import ShortTerm
from robotmem.recall.standing import Standing, read_standing
from robotmem.recall.table import TURN, Rows, Table, read_entries
from robotmem.store import vectors
from robotmem.store.database import Changes, Store
from robotmem.text.terms import STOP_WORDS, words

VECTORS_PER_STEP = 2000
FEW_VECTORS = 64


def first_name(name: str | None) -> str | None:
    """None for one that cannot be told from a common word in a question, such as Will."""
    first = next(iter(words(name or "")), None)
    return None if first in STOP_WORDS else first


class Mind:
    def __init__(self, store: Store) -> None:
        self.store = store
        self.lock = threading.RLock()
        """Held while reading any of the fields below. Nobody waits for a write to the disk while holding it."""
        self.short_term = ShortTerm()
        self.table = Table()
        self.vectors: VectorIndex | None = None
        self.standing = Standing()
        self.speakers: dict[str, list[int]] = {}
        """From the first name of each who speaks here to their numbers in the table."""
        self.version = 0
        """Rises with every change, so that an answer worked out earlier can be told to be stale."""
        self.loaded = False
        self._embedder: str | None = None
        self._unloaded: list[int] = []

    @property
    def loading(self) -> bool:
        return bool(self._unloaded)

    @property
    def catching_up(self) -> bool:
        return self.store.announcing or self.loading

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

    @property
    def own_name(self) -> str | None:
        return first_name(self.store.profile.name)

    def speaker_numbers(self, names: Iterable[str]) -> list[int]:
        return [number for name in names for number in self.speakers.get(name, ())]

    def _follow(self, db: apsw.Connection, changes: Changes | None) -> None:
        fresh = read_entries(db, changes.rows if changes else None)
        changed = fresh["row"].astype(np.int64) if changes is None else np.fromiter(changes.rows, np.int64)
        only_turns = changes and changes.rows and not changes.erased and (fresh["kind"] == TURN).all()
        standing = self.standing if only_turns else read_standing(db)
        with self.lock:
            self.table.apply(changed, fresh)
            self.standing, self.speakers = standing, self._name_speakers()
            if changes and (changes.erased or not self.store.profile.enabled):
                self.short_term.drop_words(changes.erased)
            if self._embedder != self.store.profile.embedder:
                self._embedder, self.vectors = self.store.profile.embedder, None
            self._note_vectors(changed)
            self.version += 1
            # A few are loaded before the lock is let go, so that no reply finds them missing.
            if len(self._unloaded) <= FEW_VECTORS:
                self._load_step(db)
        self._load_step(db)

    def _name_speakers(self) -> dict[str, list[int]]:
        speakers: dict[str, list[int]] = {self.own_name: []} if self.own_name else {}
        for speaker, number in self.table.speakers.items():
            if name := first_name(speaker):
                speakers.setdefault(name, []).append(number)
        return speakers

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
