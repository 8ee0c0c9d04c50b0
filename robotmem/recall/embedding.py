"""Embeds the texts of one request, as far as its time allows."""

import time

from robotmem.inference.embedder import Embedder
from robotmem.recall.mind import Mind
from robotmem.store.vectors import Vector

# Of a long line of the conversation, the end is what the talk went on from.
LONGEST_TEXT = 600
# Time to keep for ranking and writing the reply, as a multiple of one embedding.
RESERVE = 2.0


class Embedding:
    def __init__(self, mind: Mind, embedder: Embedder | None, deadline: float) -> None:
        self._mind, self._deadline = mind, deadline
        self._erasures = mind.short_term.erasures
        self._embedder = embedder if embedder and mind.has_vectors_of(embedder.fingerprint) else None
        self._skipped = {"vectors"} if mind.table.count and (not self._embedder or mind.loading) else set()
        self._longest = 0.0

    @property
    def degraded(self) -> list[str]:
        return sorted(self._skipped)

    def __call__(self, text: str) -> Vector | None:
        """The first text is the utterance, which is always worth the risk. The others are its history."""
        short_term = self._mind.short_term
        if not self._embedder or (vector := short_term.vector(text)) is not None:
            return vector if self._embedder else None
        began = time.monotonic()
        if self._longest and began + (1 + RESERVE) * self._longest > self._deadline:
            self._skipped.add("history")
            return None
        vector = self._embedder.embed(text[-LONGEST_TEXT:])
        self._longest = max(self._longest, time.monotonic() - began)
        short_term.keep_vector(text, vector, self._erasures)
        return vector
