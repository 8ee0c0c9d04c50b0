import os
import random
import shutil
from contextlib import closing
from itertools import count
from pathlib import Path

import numpy as np
import pytest

from robotmem.store import checks, files, replacing, vectors
from robotmem.store.database import Store
from robotmem.store.schema import FORMAT_VERSION
from tests.store.filling import ask, bytes_beside, forget, overwrite, pages_of, say

LINES = [f"Marble number {n} rolled under the zqsofa" for n in range(200)] + ["A long story. " * 900]
TEXTS = "SELECT text FROM memories ORDER BY row"


@pytest.fixture
def path(store):
    say(store, [*LINES, "A mistake"])
    forget(store, f"t{len(LINES)}")
    with store.transaction() as db:
        vectors.adopt_embedder(db, "model", 8)
        for row, text in vectors.awaiting(db, 100):
            vectors.put(db, row, text, np.ones(8, np.float32))
    store.close()
    assert checks.condition(store.path) == "sound"
    return store.path


def test_one_bad_page_costs_only_its_own_rows(path):
    pages = pages_of(path, "memories")
    overwrite(path, pages[2])
    damaged = path.read_bytes()
    assert checks.condition(path, thorough=False) == "damaged"
    replacing.rebuild(path, damaged=True)
    kept = ask(path, TEXTS)
    assert 0 < len(LINES) - len(kept) < 2 * len(LINES) / len(pages)
    assert kept[-1] == LINES[-1]
    assert ask(path, "SELECT id FROM graves") == [f"t{len(LINES)}"]
    assert files.set_aside(path).read_bytes() == damaged


@pytest.mark.parametrize("filler", [b"\0", b"\xa5", random.Random(7).randbytes(4096)], ids=["zeros", "ones", "noise"])
def test_whichever_page_is_ruined_the_salvage_is_sound_and_invents_nothing(path, filler):
    whole = path.read_bytes()
    for page in range(1, len(whole) // 4096 + 1):
        for file in path.parent.iterdir():
            file.unlink()
        path.write_bytes(whole)
        overwrite(path, page, filler)
        if (condition := checks.condition(path)) != "sound":
            replacing.rebuild(path, damaged=condition == "damaged")
        assert checks.condition(path) == "sound", page
        assert set(ask(path, TEXTS)) <= set(LINES), page
        with closing(Store(path)):
            pass


def test_without_its_profile_a_store_keeps_its_turns_but_not_its_consent(path):
    overwrite(path, pages_of(path, "profile")[0])
    replacing.rebuild(path, damaged=True, person="noor")
    assert (ask(path, "SELECT person, enabled FROM profile"), ask(path, TEXTS)) == ([("noor", 0)], LINES)


def test_a_file_cut_short_yields_what_is_left(path):
    os.truncate(path, (max(pages_of(path, "memories")) - 1) * 4096)
    assert checks.condition(path) == "damaged"
    replacing.rebuild(path, damaged=True)
    assert ask(path, TEXTS)[:100] == LINES[:100]
    assert checks.owner(path) == "noor"


@pytest.mark.parametrize(
    "harm",
    [
        "DELETE FROM words WHERE rowid = 5",
        "INSERT INTO words (rowid, terms) VALUES (9999, 'stray')",
        "DELETE FROM vectors WHERE rowid = 150",
        "UPDATE memories SET vector = 'pending' WHERE row = 150",
    ],
)
def test_an_index_that_disagrees_is_found_and_rebuilt_with_nothing_lost(path, harm):
    with closing(Store(path)) as store, store.transaction() as db:
        db.execute(harm)
    assert checks.condition(path) == "inconsistent"
    replacing.rebuild(path, damaged=False)
    assert (checks.condition(path), ask(path, TEXTS)) == ("sound", LINES)
    assert not files.set_aside(path).exists()


def test_forgetting_takes_the_set_aside_file_along(path):
    overwrite(path, pages_of(path, "words_data")[0])
    replacing.rebuild(path, damaged=True)
    with closing(Store(path)) as store:
        forget(store, "t17")
    assert b"number 17 " not in bytes_beside(path)


@pytest.mark.parametrize("state", ["sound", "ruined", "later format"])
def test_a_purge_needs_nothing_of_the_old_file(path, state):
    shutil.copy(path, files.set_aside(path))
    if state == "ruined":
        overwrite(path, 1)
    if state == "later format":
        with closing(Store(path)) as store, store.transaction() as db:
            db.pragma("user_version", FORMAT_VERSION + 1)
    assert replacing.purge(path, None, 1.8e9) == (0 if state == "ruined" else len(LINES))
    assert list(path.parent.iterdir()) == [path]
    assert b"zqsofa" not in path.read_bytes()
    with closing(Store(path)) as store:
        assert store.profile.person is None
        assert store.profile.epoch != "[]"


class Killed(BaseException):
    pass


def cut_short(action, steps, monkeypatch):
    """Lets so many renames and removals happen, and none after them. Returns whether that cut the action short."""
    taken = count()

    def mortal(real):
        def step(*arguments, **options):
            if next(taken) >= steps:
                raise Killed
            return real(*arguments, **options)

        return step

    with monkeypatch.context() as patch:
        patch.setattr(Path, "replace", mortal(Path.replace))
        patch.setattr(Path, "unlink", mortal(Path.unlink))
        try:
            action()
        except Killed:
            return True
    return False


@pytest.mark.parametrize("purging", [True, False], ids=["purge", "salvage"])
def test_a_kill_at_any_step_of_a_replacement_leaves_the_old_store_or_the_new(store, tmp_path, monkeypatch, purging):
    say(store, LINES)  # still in the log, as after an earlier kill
    files.set_aside(store.path).write_bytes(b"zqsofa")
    outcomes = set()
    for steps in count():
        path = shutil.copytree(store.path.parent, tmp_path / str(steps) / "people") / store.path.name

        def replace(path=path):
            return replacing.purge(path, None, 1.8e9) if purging else replacing.rebuild(path, damaged=True)

        killed = cut_short(replace, steps, monkeypatch)
        assert files.stores_in(path.parents[1]) == [path]
        files.settle(path)
        assert checks.condition(path) == "sound"
        if purging and checks.owner(path) is None:
            assert b"zqsofa" not in bytes_beside(path)
        else:
            assert ask(path, TEXTS) == LINES
        outcomes.add(checks.owner(path))
        if not killed:
            break
    assert steps > 3
    assert outcomes == ({"noor", None} if purging else {"noor"})
