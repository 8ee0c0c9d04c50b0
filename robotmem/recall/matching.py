"""Finds the candidates for a query, and measures how each of them and its surroundings match."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from robotmem.recall.nearest import VectorIndex
from robotmem.recall.table import Entries, Rows, Table
from robotmem.store.vectors import Vector
from robotmem.text.traits import Trait

Floats = NDArray[np.float32]
Mask = NDArray[np.bool_]

# How many candidates the words bring, and how many the meaning.
BREADTH = 24
# Until a memory has its vector, its meaning is guessed from its words.
MEANING_PER_WORDS = 0.55
# How much a term counts when it is in the turn itself, one or two turns before, or one or two after.
WINDOW = np.array([1.0, 0.8, 0.7, 0.5, 0.4], np.float32)[:, None]
MOST_TERMS = 32  # one bit each
_BITS = (1 << np.arange(MOST_TERMS)).astype(np.uint32)[:, None, None]

NO_ROWS: Rows = np.zeros(0, np.int64)


class Term(NamedTuple):
    """A term of the query, as the rows that hold it."""

    rows: Rows
    weight: float = 1.0
    is_name: bool = False
    """Whether it is no ordinary word."""
    is_familiar: bool = False
    """Whether it has been said as a name."""


@dataclass(frozen=True)
class Cue:
    """All that a search starts from."""

    terms: Sequence[Term]
    vector: Vector | None
    topic: Vector | None = None
    """The drift of the conversation before this utterance."""
    suggested: Rows = field(default_factory=lambda: NO_ROWS)
    """Rows to weigh whether or not they match."""
    breadth: int = BREADTH


@dataclass
class Matches:
    """One element for each candidate."""

    rows: Rows
    entries: Entries
    turns: Entries
    """The turn that each is read as: itself, or its source."""
    meaning: Floats
    """The cosine with the utterance."""
    topic: Floats
    """The cosine with the conversation so far."""
    own_words: Floats
    """The share of the query's terms, by rarity, that it holds."""
    near_words: Floats
    """The same, counting its neighbours' terms in part."""
    previous_meaning: Floats
    neighbour_meaning: Floats
    previous: Entries
    opening: Floats
    """1 in the first exchange of a conversation, where people tell their news, and 0.5 in the second."""
    rarity: float
    """How telling the query's terms are, all together."""
    known: float
    """The share of the query's terms, by rarity, that anyone has ever said."""
    familiar_name: bool
    """Whether the query holds a name that has been said."""
    strange_name: bool
    """Whether the query holds a name that nobody has ever said."""

    @property
    def fit(self) -> Floats:
        """How well each matches by itself, without its surroundings."""
        return self.meaning + 0.3 * self.own_words


def match(table: Table, index: VectorIndex | None, cue: Cue, only: Mask | None = None) -> Matches:
    """`only` narrows the search to some rows."""
    terms = [_within(term, len(table)) for term in cue.terms[:MOST_TERMS]]
    rarities = np.array([term.weight * _rarity(len(term.rows), table.count) for term in terms], np.float32)
    held, by_words = _by_words(terms, rarities, len(table), only, cue.breadth)
    vectors = np.array([vector for vector in (cue.vector, cue.topic) if vector is not None])
    by_meaning = _by_meaning(index, vectors, only, cue.breadth) if index and len(vectors) else NO_ROWS

    rows = _with_neighbours(table, np.concatenate([by_words, by_meaning]), cue.suggested)
    rows = rows[table.entries["live"][rows] if only is None else table.entries["live"][rows] & only[rows]]
    entries = table.entries.take(rows)  # several times quicker than indexing, for records
    anchors = entries["anchor"]
    before, after = table.before[anchors], table.after[anchors]
    turns, two_before = table.entries.take(anchors), table.before[before]
    neighbours = np.array([before, two_before, after, table.after[after]])
    nearby = table.entries.take(neighbours)
    window = np.vstack([rows, neighbours * _is_setting_for(turns, nearby)])

    cosines = np.zeros((2, len(rows)), np.float32)
    if index and len(vectors):
        cosines[: len(vectors)] = index.similarity(rows, vectors)
    around = _look_up(rows, cosines[0], window[1:])
    holds = (held[window] & _BITS[: len(terms)]).astype(bool).astype(np.float32)
    shares = rarities / max(float(rarities.sum()), 1e-9)
    said = np.array([len(term.rows) > 0 for term in terms], bool)
    own_words = shares @ holds[:, 0]
    embedded = index.holds(rows) if index and len(vectors) else False
    return Matches(
        rows=rows,
        entries=entries,
        turns=turns,
        meaning=np.where(embedded, cosines[0], MEANING_PER_WORDS * own_words),
        topic=cosines[1],
        own_words=own_words,
        near_words=shares @ (holds * WINDOW).max(axis=1),
        previous_meaning=around[0],
        neighbour_meaning=around.max(axis=0),
        previous=nearby[0],
        opening=(two_before == 0) * np.float32(0.5) + (table.before[table.before[two_before]] == 0) * np.float32(0.5),
        rarity=float(rarities[said].sum()),
        known=float(shares[said].sum()),
        familiar_name=any(term.is_familiar for term in terms),
        strange_name=any(term.is_name and not len(term.rows) for term in terms),
    )


def among(values: NDArray[np.integer], few: Sequence[int]) -> Mask:
    """np.isin, without its fixed cost."""
    return np.asarray((values[:, None] == np.array(few, np.int64)).any(axis=1))


def _is_setting_for(turns: Entries, neighbours: Entries) -> Mask:
    """Having asked about a thing, or been reminded of it, says nothing of what one says next."""
    own_asking = (neighbours["traits"] & Trait.TELLS_NOTHING.value > 0) & (neighbours["robots"] == turns["robots"])
    reminder = neighbours["recalls"] & (neighbours["traits"] & Trait.QUESTION.value == 0)
    return np.asarray(~(own_asking | reminder))


def _within(term: Term, size: int) -> Term:
    """The keyword index may be a commit ahead of the table."""
    return term._replace(rows=term.rows[term.rows < size]) if len(term.rows) and term.rows[-1] >= size else term


def _look_up(rows: Rows, values: Floats, wanted: Rows) -> Floats:
    """A neighbour that is no candidate itself matches too little to count."""
    places = np.minimum(rows.searchsorted(wanted), len(rows) - 1)
    return np.asarray(values[places] * (rows[places] == wanted))


def _rarity(occurrences: int, count: int) -> float:
    """BM25's inverse frequency. A small store is padded, since in ten turns nothing is rare by count alone."""
    return math.log(1 + (count + 100) / (occurrences + 0.5))


def _by_words(
    terms: Sequence[Term], rarities: Floats, size: int, only: Mask | None, breadth: int
) -> tuple[NDArray[np.uint32], Rows]:
    """Which terms each row holds, as bits, and the rows that hold the most."""
    held, scores = np.zeros(size, np.uint32), np.zeros(size, np.float32)
    for bit, (term, rarity) in enumerate(zip(terms, rarities, strict=True)):
        held[term.rows] |= np.uint32(1 << bit)
        scores[term.rows] += rarity
    rows = np.flatnonzero(held != 0 if only is None else (held != 0) & only)
    # Among equals, the latest.
    return held, _best(rows, scores[rows] + rows * (0.01 / size), breadth)


def _by_meaning(index: VectorIndex, vectors: Vector, only: Mask | None, breadth: int) -> Rows:
    direction = vectors[0] if len(vectors) == 1 else vectors[0] + 0.5 * vectors[1]
    rows = index.shortlist(direction, breadth, only)
    rows = rows[index.holds(rows)]
    return _best(rows, index.similarity(rows, direction[None])[0], breadth)


def _best(rows: Rows, scores: NDArray[np.floating], count: int) -> Rows:
    return rows if len(rows) <= count else rows[np.argpartition(scores, -count)[-count:]]


def _with_neighbours(table: Table, found: Rows, suggested: Rows) -> Rows:
    """An answer often shares no word with the question, which the turn before it asked."""
    turns = table.entries["anchor"][found]
    after = table.after[turns]
    rows = np.concatenate(
        [found, turns, table.before[turns], after, table.after[after], suggested[suggested < len(table)]]
    )
    rows.sort()
    return np.concatenate([rows[:1], rows[1:][rows[1:] != rows[:-1]]])
