"""Keeps one memory, or one thought said many ways, from filling a reply."""

from collections.abc import Callable, Iterable, Sequence

import apsw
import numpy as np

from robotmem.recall.finding import Found
from robotmem.recall.matching import Mask, among
from robotmem.recall.nearest import VectorIndex
from robotmem.recall.table import TURN, Rows
from robotmem.store import records
from robotmem.store.records import Record

NEAR_DUPLICATE = 0.82
FAR_BETTER = 0.3


def one_per_source(found: Found, places: Rows, limit: int) -> list[int]:
    """A turn and what was learned from it take one place. The exact words fill it, unless a fact says it far better."""
    matches = found.matches
    entries = matches.entries.take(places)
    best: dict[int, int] = {}
    # A summary speaks for several turns, and so for none of them.
    anchors = np.where(entries["summary"], entries["row"], entries["anchor"])
    for anchor, place in zip(anchors.tolist(), places.tolist(), strict=True):
        if len(best) < limit:
            best.setdefault(anchor, place)
    is_turn = entries["kind"] == TURN
    if is_turn.all():
        return list(best.values())
    fit = matches.fit + matches.entries["kept"]
    for anchor, turn in zip(entries["anchor"][is_turn].tolist(), places[is_turn].tolist(), strict=True):
        if anchor in best and fit[turn] >= fit[best[anchor]] - FAR_BETTER:
            # It takes the fact's score with its place, so that a reply stays in order.
            found.stand_in(turn, best[anchor])
            best[anchor] = turn
    return list(best.values())


def other_angles_first(index: VectorIndex | None, found: Found, places: list[int], keep_repeats: bool) -> list[int]:
    """Drops each near-duplicate of a better candidate, or puts it last: its date or a number in it may differ."""
    if not index or len(places) < 2:
        return places
    vectors = index.vectors(found.matches.rows[places])
    alike = (vectors @ vectors.T >= NEAR_DUPLICATE).tolist()
    repeats = [place for nth, place in enumerate(places) if any(alike[nth][:nth])]
    return [place for place in places if place not in repeats] + (repeats if keep_repeats else [])


def resembling(index: VectorIndex | None, rows: Rows, others: Sequence[int]) -> Mask:
    """Which of the rows are among the others, or say the same as one of them."""
    same = among(rows, others)
    if index:
        known = np.array([row for row in others if row < len(index)], np.int64)
        same |= (index.similarity(rows, index.vectors(known)) >= NEAR_DUPLICATE).any(axis=0)
    return same


def read_distinct(
    db: apsw.Connection, rows: Iterable[int], limit: int, allowed: Callable[[Record], bool], merged: bool = True
) -> list[Record]:
    """Reads the rows in order. If `merged`, it passes over those that repeat the ones before."""
    wanted = list(rows)
    seen: set[str] = set()
    distinct: list[Record] = []
    while wanted and len(distinct) < limit:
        batch, wanted = wanted[: limit - len(distinct)], wanted[limit - len(distinct) :]
        stored = records.by_rows(db, batch)
        for record in (stored[row] for row in batch if row in stored):
            sources = record.sources or [record.id]
            # A summary quotes its sources, so one that has been given already would be given twice.
            repeats = not seen.isdisjoint(sources) if record.category == "summary" else seen.issuperset(sources)
            if allowed(record) and not (merged and repeats):
                seen.update(sources)
                distinct.append(record)
    return distinct
