"""The format version, and the migrations that reach it. A released migration is never changed."""

from importlib.resources import files

import apsw

from robotmem.errors import RobotmemError
from robotmem.store.connections import atomically

MIGRATIONS = [
    script.read_text(encoding="utf-8")
    for script in sorted(files(__package__).joinpath("migrations").iterdir(), key=lambda script: script.name)
    if script.name.endswith(".sql")
]
FORMAT_VERSION = len(MIGRATIONS)

Value = str | int | float | bytes | None


class StorageError(RobotmemError):
    """The store cannot do what was asked."""


def read_version(db: apsw.Connection) -> int:
    version = int(db.pragma("user_version"))
    if version > FORMAT_VERSION:
        raise StorageError(
            f"the store has format {version} and this release reads up to {FORMAT_VERSION}: upgrade robotmem"
        )
    return version


def migrate(db: apsw.Connection, target: int = FORMAT_VERSION) -> None:
    """All steps commit together, so a kill leaves either the old format or the new one."""
    if (version := read_version(db)) < target:
        with atomically(db):
            for script in MIGRATIONS[version:target]:
                db.execute(script).fetchall()
            db.pragma("user_version", target)
