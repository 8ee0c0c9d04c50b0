import threading
from contextlib import closing

import apsw
import pytest

from robotmem.store import records
from robotmem.store.connections import connect_visitor
from robotmem.store.database import Store, StoreClosed
from tests.store.filling import ask, bytes_beside, forget, say


def test_an_error_undoes_the_whole_transaction_and_tells_no_listener(store):
    heard = []
    store.on_commit.append(lambda db, changes: heard.append(changes))
    with pytest.raises(KeyError), store.transaction():
        say(store, ["I lost a mitten"])
        raise KeyError
    assert ask(store.path, "SELECT id FROM memories") == []
    assert heard == []


def test_an_inner_error_undoes_only_the_inner_transaction(store):
    with store.transaction():
        say(store, ["kept"])
        with pytest.raises(KeyError), store.transaction():
            say(store, ["dropped"], first=1)
            raise KeyError
    assert ask(store.path, "SELECT text FROM memories") == ["kept"]


def test_listeners_hear_of_every_row_whatever_sql_changed_it(store):
    first, second, third = (record.row for record in say(store, ["one", "two", "three"]))
    heard = []
    store.on_commit.append(lambda db, changes: heard.append((changes.rows, changes.erased)))
    with store.transaction() as db:
        db.execute("UPDATE memories SET private = 1 WHERE id = 't0'; DELETE FROM memories WHERE id = 't1'")
        records.update(db, third, text="four")
    with store.transaction():
        pass
    assert heard == [({first, second, third}, {second, third})]


def test_a_store_whose_listener_missed_a_commit_is_not_used_again(store):
    store.on_commit.append(lambda db, changes: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        say(store, ["one"])
    with pytest.raises(StoreClosed), store.reading():
        pass


def test_a_reader_neither_waits_for_the_writer_nor_sees_its_work(store):
    seen = []

    def read():
        with store.reading() as db:
            seen.extend(record.text for record in records.select(db, ""))

    say(store, ["committed"])
    with store.transaction():
        say(store, ["not yet"], first=1)
        reader = threading.Thread(target=read)
        reader.start()
        reader.join()
    assert seen == ["committed"]


def test_a_full_database_is_reported_as_full_and_takes_writes_again(store):
    with store.transaction() as db:
        db.pragma("max_page_count", db.pragma("page_count"))
    with pytest.raises(apsw.FullError), store.transaction():
        say(store, ["many words " * 2000])
    with store.transaction() as db:
        db.pragma("max_page_count", 1 << 20)
    assert say(store, ["many words " * 2000])
    assert not store.suspect


def test_erased_words_leave_no_bytes_among_thousands_of_rewritten_rows(store):
    count = 3000
    say(store, [f"zq{n:04}x likes marbles {'and more ' * (n % 23)}" for n in range(count)])
    for step in (7, 3, 5):
        with store.transaction() as db:
            db.execute("UPDATE memories SET category = coalesce(category, '') || 'longer' WHERE row % ? = 0", (step,))
    doomed = [n for n in range(count) if n % 4]
    for start in range(0, len(doomed), 250):
        forget(store, *(f"t{n}" for n in doomed[start : start + 250]))
    left = bytes_beside(store.path)
    assert [n for n in doomed if f"zq{n:04}x".encode() in left] == []
    assert b"zq0004x" in left


def test_an_erasure_that_a_reader_holds_up_fails_and_is_finished_by_the_next_write(store):
    say(store, ["my zqcipher is secret"])
    with closing(connect_visitor(store.path)) as visitor, visitor:
        visitor.execute("SELECT * FROM memories").fetchall()
        with store.transaction() as db:
            db.set_busy_timeout(0)
        with pytest.raises(apsw.BusyError):
            forget(store, "t0")
        assert say(store, ["other writes go on"], first=1)
    say(store, ["and finish the job"], first=2)
    assert b"zqcipher" not in bytes_beside(store.path)


def test_opening_scrubs_the_log_that_a_kill_left(store, tmp_path):
    say(store, ["my zqcipher is secret"])
    copy = tmp_path / "killed"
    copy.mkdir()

    def kill(db, changes):
        for file in store.path.parent.iterdir():
            (copy / file.name).write_bytes(file.read_bytes())

    store.on_commit.append(kill)
    forget(store, "t0")
    path = copy / store.path.name
    assert b"zqcipher" in bytes_beside(path)
    with closing(Store(path)):
        assert b"zqcipher" not in bytes_beside(path)
