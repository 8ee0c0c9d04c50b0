"""A person's vectors in memory."""

import faiss
import numpy as np
from numpy.typing import NDArray

from robotmem.recall.table import Rows
from robotmem.store.vectors import Codes, Vector

# Up to this many rows, every vector is scored. Beyond it, FAISS picks a shortlist by the signs of the components.
EXACT_UP_TO = 1500
SHORTLIST = 6  # for each candidate that is wanted


class VectorIndex:
    def __init__(self, dimensions: int) -> None:
        self._codes: Codes = np.zeros((1, dimensions), np.int8)
        self._scale: NDArray[np.float32] = np.zeros(1, np.float32)
        self._signs: NDArray[np.uint8] = np.packbits(self._codes > 0, axis=1)
        self._used = 1

    def __len__(self) -> int:
        return len(self._scale)

    def holds(self, rows: Rows) -> NDArray[np.bool_]:
        return self._scale[rows] > 0

    def reserve(self, size: int) -> None:
        if size > len(self._scale):
            for name in ("_codes", "_scale", "_signs"):
                # In place, so that a large index is not held twice while it grows.
                column = getattr(self, name)
                column.resize((size, *column.shape[1:]), refcheck=False)

    def put(self, rows: Rows, codes: Codes) -> None:
        if len(rows):
            self._codes[rows] = codes
            self._scale[rows] = 1 / np.maximum(np.linalg.norm(codes.astype(np.float32), axis=1), 1)
            self._signs[rows] = np.packbits(codes > 0, axis=1)
            self._used = max(self._used, int(rows.max()) + 1)

    def drop(self, rows: Rows) -> None:
        self._codes[rows] = self._scale[rows] = self._signs[rows] = 0

    def vectors(self, rows: Rows) -> Vector:
        """Of unit length, or zero for a row that has none."""
        return self._codes.take(rows, axis=0) * self._scale[rows][:, None]

    def similarity(self, rows: Rows, queries: Vector) -> Vector:
        """The cosine of each query (first axis) with each row."""
        return (queries @ self._codes.take(rows, axis=0).astype(np.float32).T) * self._scale[rows]

    def shortlist(self, query: Vector, breadth: int, only: NDArray[np.bool_] | None = None) -> Rows:
        """Rows among which the nearest very likely are."""
        rows = None if only is None else np.flatnonzero(only[: self._used])
        signs = self._signs[: self._used] if rows is None else self._signs.take(rows, axis=0)
        if len(signs) <= EXACT_UP_TO:
            return np.arange(1, self._used) if rows is None else rows
        faiss.omp_set_num_threads(1)  # it holds only for the calling thread
        _, near = faiss.knn_hamming(np.packbits(query > 0)[None], signs, min(len(signs), SHORTLIST * breadth))
        return np.asarray(near[0] if rows is None else rows[near[0]], np.int64)
