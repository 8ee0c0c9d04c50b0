import numpy as np
import pytest

from robotmem.store import records, vectors
from tests.store.filling import ask, forget, say

VECTOR = np.array([0.6, -0.8, 0, 0], np.float32)


@pytest.fixture
def rows(store):
    with store.transaction() as db:
        vectors.adopt_embedder(db, "first", len(VECTOR))
    return [record.row for record in say(store, ["one", "two", "three"])]


def test_the_newest_are_embedded_first(store, rows):
    with store.reading() as db:
        assert [text for _, text in vectors.awaiting(db, 2)] == ["three", "two"]


def test_a_vector_keeps_its_direction(store, rows):
    with store.transaction() as db:
        vectors.put(db, rows[0], "one", VECTOR)
        found, codes = vectors.read(db, rows)
    assert found.tolist() == [rows[0]]
    assert codes[0] @ VECTOR / np.linalg.norm(codes[0].astype(float)) == pytest.approx(1, abs=1e-4)


def test_a_vector_of_words_that_went_meanwhile_is_dropped(store, rows):
    forget(store, "t0")
    with store.transaction() as db:
        records.update(db, rows[1], text="reworded")
        assert not vectors.put(db, rows[0], "one", VECTOR)
        assert not vectors.put(db, rows[1], "two", VECTOR)
        vectors.discard(db, "withheld")
        assert not vectors.put(db, rows[2], "three", VECTOR)
    assert ask(store.path, "SELECT count(*) FROM vectors") == [0]


def test_another_embedder_of_the_same_width_starts_from_no_vectors(store, rows):
    with store.transaction() as db:
        vectors.put(db, rows[0], "one", VECTOR)
        assert vectors.progress(db, "first") == (2, 1, 3)
        assert vectors.progress(db, "second") == (3, 0, 3)
        vectors.adopt_embedder(db, "second", len(VECTOR))
        assert len(vectors.read(db, rows)[0]) == 0
        assert len(vectors.awaiting(db, 9)) == 3
