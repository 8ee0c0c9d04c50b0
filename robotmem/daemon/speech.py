"""Answers the speech stack."""

from collections.abc import Callable

import numpy as np

from robotmem.config import RecallSettings
from robotmem.daemon.background import Background
from robotmem.daemon.budget import Budget
from robotmem.daemon.clock import Clock
from robotmem.daemon.models import Models
from robotmem.daemon.pace import Pace
from robotmem.daemon.people import People, Person
from robotmem.protocol.envelope import Done
from robotmem.protocol.recall import Context, ContextReply, Prefetch, Search, SearchReply
from robotmem.protocol.shapes import CoreFact, Memory, Turn
from robotmem.store import keywords, records
from robotmem.text.terms import terms


class Speech:
    def __init__(self, settings: RecallSettings, people: People, pace: Pace, models: Models, clock: Clock) -> None:
        self._people, self._models = people, models
        self.warming = Background("warming", people, pace, self._warm)

    def _warm(self, person: Person) -> float | None:
        person.mind.load()
        return 0.0 if person.mind.load_vectors() else None

    def answer_at_once(self, request: Context, send: Callable[[ContextReply], None]) -> bool:
        return False

    def least_answer(self, request: Context) -> ContextReply:
        return ContextReply.without("recall")

    def expect(self, request: Prefetch) -> Callable[[], Done]:
        return Done

    def with_uses(self, person: Person, turns: list[Turn], now: float) -> list[Turn]:
        return turns

    def answer(self, request: Context, budget: Budget) -> ContextReply:
        if request.person is None:
            return ContextReply(verdict="off")
        with self._people.find(request.person) as person:
            if not person or not person.profile.enabled:
                return ContextReply(verdict="off")
            found = self._find(person, request.text, request.limit, request.others_present)
            found = [memory for memory in found if memory.text != request.text]
            core = [
                CoreFact(id=r.id, key=r.core_key or "", value=r.core_value or "") for r in person.mind.standing.core
            ]
            prompt = "\n".join(memory.text for memory in found)
            return ContextReply(
                verdict="recalled" if found else "quiet", memories=found, core_facts=core, prompt=prompt
            )

    def search(self, person: Person, request: Search) -> SearchReply:
        return SearchReply(memories=self._find(person, request.query, request.limit, request.others_present))

    def _find(self, person: Person, text: str, limit: int, others: bool) -> list[Memory]:
        mind, embedder = person.mind, self._models.embedder
        mind.load()
        with mind.lock, person.store.reading() as db:
            scores = np.zeros(len(mind.table), np.float32)
            if embedder and mind.vectors:
                query = embedder.embed(text)
                rows = mind.vectors.shortlist(query)
                scores[rows] = mind.vectors.similarity(rows, query[None])[0]
            for term in set(terms(text)):
                rows = keywords.places(db, term)
                scores[rows[rows < len(scores)]] += 0.3
            scores *= mind.table.entries["live"] & ~(mind.table.entries["withheld"] & others)
            best = [int(row) for row in np.argsort(-scores)[:limit] if scores[row] > 0.35]
            found = records.by_rows(db, best)
        return [found[row].to_memory(person.profile) for row in best if row in found]
