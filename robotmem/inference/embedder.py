"""Turns a text into a vector."""

import hashlib

import numpy as np
from numpy.typing import NDArray

from robotmem.config import Settings
from robotmem.inference.catalog import FILES, locate
from robotmem.inference.encoder import Encoder


class Embedder:
    """Thread-safe. Vectors can be compared only if their embedders have the same `fingerprint`."""

    def __init__(self, settings: Settings) -> None:
        folder = locate(settings, "embedder")
        self._encoder = Encoder(folder, settings.embedder.threads)
        self.dimensions = len(self.embed("warm up"))
        digest = hashlib.sha256()
        for name in FILES["embedder"]:
            with (folder / name).open("rb") as content:
                hashlib.file_digest(content, lambda: digest)
        self.fingerprint = digest.hexdigest()[:32]

    def embed(self, text: str) -> NDArray[np.float32]:
        """A unit vector for as much of the text as the model reads."""
        output = self._encoder.run(text)
        vector: NDArray[np.float32] = output if output.ndim == 1 else output.mean(axis=0)
        vector /= np.sqrt(vector @ vector)
        return vector
