"""The vectors of memories, as 8-bit integers in sqlite-vec."""

from collections.abc import Sequence
from typing import NamedTuple

import apsw
import numpy as np
from numpy.typing import NDArray

from robotmem.store.profile import read_profile, update_profile
from robotmem.store.records import as_list

Vector = NDArray[np.float32]
Codes = NDArray[np.int8]


class Progress(NamedTuple):
    waiting: int
    indexed_turns: int
    turns: int


def progress(db: apsw.Connection, fingerprint: str | None) -> Progress:
    """Vectors that another model made are as good as none."""
    everything, others, waiting, turns_without = db.execute(
        """SELECT (SELECT count(*) FROM memories), (SELECT count(*) FROM memories WHERE kind != 'turn'),
            count(*) FILTER (WHERE vector = 'pending'), count(*) FILTER (WHERE kind = 'turn')
        FROM memories INDEXED BY memories_without_vector WHERE vector != 'done'"""
    ).get
    turns = everything - others
    if fingerprint and fingerprint != read_profile(db).embedder:
        return Progress(everything, 0, turns)
    return Progress(waiting, turns - turns_without, turns)


def quantise(vector: Vector) -> Codes:
    """Only the direction is kept, so each vector can use the whole range."""
    return np.round(vector * (127 / max(float(np.abs(vector).max()), 1e-9))).astype(np.int8)


def adopt_embedder(db: apsw.Connection, fingerprint: str, dimensions: int) -> None:
    """Vectors of two models must never meet, so a new model starts from none."""
    if read_profile(db).embedder != fingerprint:
        _recreate(db, dimensions)
        db.execute("UPDATE memories SET vector = 'pending' WHERE vector = 'done'")
        update_profile(db, embedder=fingerprint)


def awaiting(db: apsw.Connection, limit: int) -> list[tuple[int, str]]:
    """Newest first, since those are the likeliest to be asked about."""
    # The first condition repeats that of the partial index, which SQLite needs in order to use it.
    query = "SELECT row, text FROM memories WHERE vector != 'done' AND vector = 'pending' ORDER BY at DESC LIMIT ?"
    return list(db.execute(query, (limit,)))


def put(db: apsw.Connection, row: int, text: str, vector: Vector) -> bool:
    """False if the memory was erased, reworded or withheld while it was being embedded."""
    db.execute("UPDATE memories SET vector = 'done' WHERE row = ? AND text = ? AND vector = 'pending'", (row, text))
    if wanted := bool(db.changes()):
        db.execute("INSERT INTO vectors (rowid, embedding) VALUES (?, vec_int8(?))", (row, quantise(vector).tobytes()))
    return wanted


def read(db: apsw.Connection, rows: Sequence[int]) -> tuple[NDArray[np.int64], Codes]:
    """Those of the rows that have a vector, and their vectors."""
    query = "SELECT vectors.rowid, embedding FROM json_each(?) CROSS JOIN vectors ON vectors.rowid = value"
    found = list(db.execute(query, (as_list(rows),)))
    codes = np.frombuffer(b"".join(blob for _, blob in found), np.int8)
    return np.array([row for row, _ in found], np.int64), codes.reshape(len(found), -1 if found else 0)


def discard(db: apsw.Connection, then: str) -> int:
    """Erases every vector, and leaves the memories `pending` or `withheld`."""
    count = int(db.execute("SELECT count(*) FROM memories WHERE vector = 'done'").get)
    db.execute("DELETE FROM vectors")
    db.execute("UPDATE memories SET vector = ?1 WHERE vector != ?1", (then,))
    return count


def _recreate(db: apsw.Connection, dimensions: int) -> None:
    db.execute(
        f"DROP TABLE vectors; CREATE VIRTUAL TABLE vectors USING vec0 (embedding int8[{dimensions}], chunk_size = 64)"
    )
