"""Reads the keyword index."""

import apsw
import numpy as np
from numpy.typing import NDArray


def places(db: apsw.Connection, term: str) -> NDArray[np.int64]:
    """The row of each occurrence of a term, in order.

    Reading these and scoring them with numpy is several times quicker than FTS5's bm25(), gives the score of every
    neighbour too, and means that people's words are never parsed as a query.
    """
    rows = db.execute("SELECT group_concat(doc, ' ') FROM word_places WHERE term = ?", (term,)).get
    return np.fromstring(rows or "", np.int64, sep=" ")
