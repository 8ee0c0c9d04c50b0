"""Embeds the texts of one request, as far as its time allows."""

import time
from concurrent.futures import Future, ThreadPoolExecutor

from robotmem.inference.embedder import Embedder
from robotmem.recall.mind import Mind
from robotmem.store.vectors import Vector

# Of a long line of the conversation, the end is what the talk went on from.
LONGEST_TEXT = 600
# The share of the time left that is kept for answering by keyword, should the embedder be late.
RESERVE_SHARE = 0.3
LONGEST_RESERVE_SECONDS = 0.1

_threads = ThreadPoolExecutor(3, "embedding")


class Embedding:
    """The model runs on a thread of its own, so that the store can be read meanwhile and a late model left behind."""

    def __init__(self, mind: Mind, embedder: Embedder | None, deadline: float | None = None) -> None:
        self._short_term = mind.short_term
        self._erasures = mind.short_term.erasures
        self._embedder = embedder if embedder and mind.has_vectors_of(embedder.fingerprint) else None
        self._skipped = {"vectors"} if mind.table.count and (not self._embedder or mind.loading) else set()
        self._started: dict[str, Future[Vector]] = {}
        self._deadline = deadline and deadline - min(
            (deadline - time.monotonic()) * RESERVE_SHARE, LONGEST_RESERVE_SECONDS
        )

    @property
    def degraded(self) -> list[str]:
        return sorted(self._skipped)

    def start(self, text: str) -> None:
        if self._embedder and text not in self._started and self._short_term.vector(text) is None:
            self._started[text] = _threads.submit(self._embed, self._embedder, text)

    def vector(self, text: str, stage: str = "vectors") -> Vector | None:
        """None if there is no embedder or no time, and then `stage` is reported as skipped."""
        if not self._embedder:
            return None
        if text not in self._started and (known := self._short_term.vector(text)) is not None:
            return known
        future = self._started.pop(text, None) or _threads.submit(self._embed, self._embedder, text)
        try:
            return future.result(self._deadline and self._deadline - time.monotonic())
        except TimeoutError:
            future.cancel()
            self._skipped.add(stage)
            return None

    def _embed(self, embedder: Embedder, text: str) -> Vector:
        vector = embedder.embed(text[-LONGEST_TEXT:])
        self._short_term.keep_vector(text, vector, self._erasures)
        return vector
