"""Tells by meaning whether a clause is about someone's life or about the moment, where its grammar does not.

It is a linear classifier over the embedder's vectors. The examples are model-written and model-labelled, and it is
fitted when first needed, so that it works with any embedder.
"""

from collections.abc import Callable
from importlib.resources import files

import numpy as np

from robotmem.store.vectors import Vector

RIDGE = 1.0


def examples(name: str) -> list[str]:
    return (files("robotmem.learn") / "examples" / f"{name}.txt").read_text(encoding="utf-8").splitlines()


class Sieve:
    def __init__(self, embed: Callable[[str], Vector], lasting: list[str], passing: list[str]) -> None:
        self._embed = embed
        features = np.stack([self._features(clause) for clause in (*lasting, *passing)])
        labels = np.repeat([1.0, -1.0], [len(lasting), len(passing)])
        self._weights = np.linalg.solve(features.T @ features + RIDGE * np.eye(features.shape[1]), features.T @ labels)

    def keeps(self, clause: str) -> bool:
        return bool(self._features(clause) @ self._weights > 0)

    def _features(self, clause: str) -> Vector:
        return np.append(self._embed(clause), np.float32(1))
