"""Answers `search`: the ranking alone, with no floor, rest or memory of the asking."""

from datetime import datetime

from robotmem.protocol.recall import Search
from robotmem.protocol.shapes import Memory
from robotmem.recall import variety
from robotmem.recall.embedding import Embedding
from robotmem.recall.finding import Found, Lead, find, own_terms
from robotmem.recall.matching import BREADTH
from robotmem.recall.mind import Mind
from robotmem.recall.query import read_search
from robotmem.recall.standing import may_show
from robotmem.recall.table import Rows
from robotmem.recall.verdict import in_order


class Lookup:
    def __init__(self, mind: Mind, request: Search, now: datetime, embedding: Embedding) -> None:
        self._mind, self._request = mind, request
        query = read_search(request.query, now.date(), mind.speakers)
        self.lead = Lead(
            query, now, embedding.vector(query.gist) if query.spoken else None, breadth=max(BREADTH, 2 * request.limit)
        )
        self.lines: tuple[str, ...] = (request.query,)
        with mind.store.reading() as db:
            self._terms = own_terms(db, query, mind.standing)

    def find(self, lead: Lead) -> Found:
        return find(self._mind, lead, self._terms, self._request.kinds)

    def contenders(self, found: Found) -> Rows:
        return in_order(found, ~(found.matches.entries["withheld"] & self._request.others_present))

    def answer(self, found: Found) -> list[Memory]:
        request, store = self._request, self._mind.store
        # Whoever asks for facts alone wants each of them, even two from one turn.
        merged = request.kinds is None or "turn" in request.kinds
        order = self.contenders(found)
        places = variety.one_per_source(found, order, 2 * request.limit) if merged else order.tolist()
        place_of = dict(zip(found.matches.rows[places].tolist(), places, strict=True))
        with store.reading() as db:
            shown = variety.read_distinct(
                db, place_of, request.limit, lambda record: may_show(record, request.others_present), merged
            )
        return [
            found.scored(
                record.to_memory(store.profile, self.lead.now.timestamp()), place_of[record.row], request.explain
            )
            for record in shown
        ]
