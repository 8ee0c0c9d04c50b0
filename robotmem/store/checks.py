"""Finds out whether a store is sound. It only reads, so the daemon can go on using the file."""

from contextlib import closing
from pathlib import Path
from typing import Literal

import apsw

from robotmem.store.connections import SIGNS_OF_DAMAGE, connect_in_memory, connect_visitor
from robotmem.store.profile import read_profile
from robotmem.store.schema import FORMAT_VERSION, migrate, read_version

Condition = Literal["sound", "damaged", "inconsistent"]
"""`inconsistent`: the file is whole, but an index disagrees with the memories."""

_DISAGREEMENTS = """
SELECT 1 FROM memories LEFT JOIN words ON words.rowid = row WHERE terms IS NOT index_terms(text)
UNION ALL SELECT 1 FROM words WHERE rowid NOT IN (SELECT row FROM memories)
UNION ALL SELECT 1 FROM memories WHERE vector = 'done' AND (
    SELECT length(embedding) FROM vectors WHERE rowid = row
) IS NULL
UNION ALL SELECT 1 WHERE (SELECT count(*) FROM vectors) != (SELECT count(*) FROM memories WHERE vector = 'done')
UNION ALL SELECT 1 FROM pragma_foreign_key_check
LIMIT 1
"""


def condition(path: Path, thorough: bool = True) -> Condition:
    """Reads every page. If `thorough`, it also compares each index with what it was made from."""
    try:
        with closing(connect_visitor(path)) as db:
            version = read_version(db)
            if db.pragma("integrity_check" if thorough else "quick_check") != "ok" or _wrong_tables(db, version):
                return "damaged"
            if version < FORMAT_VERSION:
                return "sound"
            read_profile(db)
            return "inconsistent" if thorough and db.execute(_DISAGREEMENTS).get else "sound"
    except SIGNS_OF_DAMAGE:
        return "damaged"


def owner(path: Path) -> str | None:
    """Whose store this is. A purged or ruined one no longer says."""
    try:
        with closing(connect_visitor(path, damaged=True)) as db:
            person = db.execute("SELECT person FROM profile").get
    except SIGNS_OF_DAMAGE:
        return None
    return person if isinstance(person, str) else None


def _wrong_tables(db: apsw.Connection, version: int) -> bool:
    with closing(connect_in_memory()) as model:
        migrate(model, version)
        return not _names(model) <= _names(db) if version else bool(_names(db))


def _names(db: apsw.Connection) -> set[str]:
    return {name for (name,) in db.execute("SELECT name FROM sqlite_schema")}
