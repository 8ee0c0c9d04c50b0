from contextlib import closing

import apsw
import pytest

from robotmem.store import schema
from robotmem.store.connections import connect_writer
from robotmem.store.database import Store
from robotmem.store.schema import FORMAT_VERSION, StorageError, migrate
from tests.store.filling import ask, write_old_store

SCHEMA = "SELECT name, sql FROM sqlite_schema ORDER BY name"


@pytest.mark.parametrize("version", range(1, FORMAT_VERSION))
def test_every_earlier_format_reaches_the_present_one_with_its_rows(version, store, tmp_path):
    path = tmp_path / "old.db"
    write_old_store(path, "noor", ["I keep snails"], version)
    with closing(Store(path)) as upgraded:
        assert (upgraded.profile.person, upgraded.profile.enabled) == ("noor", True)
    assert ask(path, "SELECT text FROM memories") == ["I keep snails"]
    assert ask(path, "PRAGMA user_version") == [FORMAT_VERSION]
    assert ask(path, SCHEMA) == ask(store.path, SCHEMA)


def test_a_migration_that_fails_leaves_the_old_format(tmp_path, monkeypatch):
    path = tmp_path / "old.db"
    write_old_store(path, "noor", ["I keep snails"], version=1)
    before = ask(path, SCHEMA)
    monkeypatch.setattr(schema, "MIGRATIONS", [*schema.MIGRATIONS, "DROP TABLE no_such_table"])
    with closing(connect_writer(path)) as db, pytest.raises(apsw.SQLError):
        migrate(db, FORMAT_VERSION + 1)
    assert (ask(path, SCHEMA), ask(path, "PRAGMA user_version")) == (before, [1])


def test_a_later_format_is_refused_and_left_alone(store):
    with store.transaction() as db:
        db.pragma("user_version", FORMAT_VERSION + 1)
    store.close()
    before = store.path.read_bytes()
    with pytest.raises(StorageError, match="upgrade robotmem"):
        Store(store.path)
    assert store.path.read_bytes() == before
