"""Writes to a store without a daemon."""

from contextlib import closing

import apsw

from robotmem.protocol.shapes import Turn
from robotmem.store import erasure, sources
from robotmem.store.connections import connect_visitor, connect_writer
from robotmem.store.profile import set_consent
from robotmem.store.schema import migrate
from tests.harness import ZONE, at


def say(store, lines, first=0):
    """The turns get the ids t0, t1 and so on."""
    with store.transaction() as db:
        return sources.observe(db, _turns(lines, first), 0).stored


def forget(store, *ids):
    with store.transaction() as db:
        erasure.erase(db, erasure.reach(db, ids))


def ask(path, query):
    with closing(connect_visitor(path)) as db:
        return [row[0] if len(row) == 1 else row for row in db.execute(query)]


def bytes_beside(path):
    return b"".join(file.read_bytes() for file in path.parent.iterdir())


def pages_of(path, table):
    """The numbers of a table's leaf pages, in the order of its rows."""
    with closing(apsw.Connection(str(path), flags=apsw.SQLITE_OPEN_READONLY)) as db:
        query = "SELECT pageno FROM dbstat WHERE name = ? AND pagetype = 'leaf' ORDER BY path"
        return [page for (page,) in db.execute(query, (table,))]


def overwrite(path, page, filler=b"\xa5"):
    with path.open("r+b") as file:
        file.seek((page - 1) * 4096)
        file.write((filler * 4096)[:4096])


def write_old_store(path, person, lines, version):
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    path.touch(mode=0o600)
    with closing(connect_writer(path)) as db, db:
        migrate(db, version)
        set_consent(db, person, True, at().timestamp(), None, ZONE)
        sources.observe(db, _turns(lines), 0)


def _turns(lines, first=0):
    return [Turn(id=f"t{n}", role="user", text=line, at=at(0, n / 60)) for n, line in enumerate(lines, first)]
