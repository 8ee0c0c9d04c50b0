"""Reads the keyword index."""

import apsw
import numpy as np
from numpy.typing import NDArray

from robotmem.text.terms import similar_sounds


def places(db: apsw.Connection, term: str) -> NDArray[np.int64]:
    """The row of each occurrence of a term, in order.

    Reading these and scoring them with numpy is several times quicker than FTS5's bm25(), gives the score of every
    neighbour too, and means that people's words are never parsed as a query.
    """
    rows = db.execute("SELECT group_concat(doc, ' ') FROM word_places WHERE term = ?", (term,)).get
    return np.fromstring(rows or "", np.int64, sep=" ")


def places_by_sound(db: apsw.Connection, sound: str) -> NDArray[np.int64]:
    """Those of the names that sound the same or, if there are none, that differ only in their first vowel."""
    rows = places(db, sound)
    return rows if len(rows) else np.sort(np.concatenate([places(db, other) for other in similar_sounds(sound)]))
