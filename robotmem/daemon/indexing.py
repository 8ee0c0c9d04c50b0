"""Gives memories their vectors, after they are stored and never in a reply's way."""

from robotmem.daemon.background import Background
from robotmem.daemon.models import Models
from robotmem.daemon.pace import Pace
from robotmem.daemon.people import People, Person
from robotmem.store import vectors

BATCH = 32


class Indexing:
    def __init__(self, people: People, pace: Pace, models: Models) -> None:
        self._pace, self._models = pace, models
        self.background = Background("indexing", people, pace, self._step)
        people.on_commit.append(lambda person, changes: self.background.wake(person.id))

    def finish(self, person: Person) -> int:
        """Returns how many memories it embedded."""
        total = 0
        while count := self._embed_batch(person):
            total += count
        return total

    def _step(self, person: Person) -> float | None:
        return 0.0 if self._embed_batch(person) else None

    def _embed_batch(self, person: Person) -> int:
        embedder, store = self._models.await_embedder(), person.store
        if not embedder or store.profile.person is None:
            return 0
        if store.profile.embedder != embedder.fingerprint:
            with store.transaction() as db:
                vectors.adopt_embedder(db, embedder.fingerprint, embedder.dimensions)
        with store.reading() as db:
            waiting = vectors.awaiting(db, BATCH)
        embedded = []
        # One at a time: with int8 weights, a text's vector depends on what it is batched with.
        for row, text in waiting:
            self._pace.give_way()
            embedded.append((row, text, embedder.embed(text)))
        if embedded:
            with store.transaction(durable=False) as db:
                for row, text, vector in embedded:
                    vectors.put(db, row, text, vector)
        return len(embedded)
