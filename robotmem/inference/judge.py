"""A cross-encoder, which reads a query and a passage together and says how well they fit."""

from collections.abc import Iterable

from robotmem.config import Settings
from robotmem.inference.catalog import locate
from robotmem.inference.encoder import Encoder


class Judge:
    def __init__(self, settings: Settings) -> None:
        self._encoder = Encoder(locate(settings, "judge"), settings.llm.threads)

    def score(self, query: str, passages: Iterable[str]) -> list[float]:
        """One logit for each passage; higher is a better fit."""
        return [float(self._encoder.run((query, passage))[-1]) for passage in passages]
