"""The format version, and the migrations that reach it. A released migration is never changed."""

from importlib.resources import files

import apsw

from robotmem.errors import RobotmemError

MIGRATIONS = [
    script.read_text(encoding="utf-8")
    for script in sorted(files(__package__).joinpath("migrations").iterdir(), key=lambda script: script.name)
    if script.name.endswith(".sql")
]
FORMAT_VERSION = len(MIGRATIONS)

Value = str | int | float | bytes | None


class StorageError(RobotmemError):
    """The store cannot do what was asked."""


def migrate(db: apsw.Connection) -> None:
    """All steps commit together, so a kill leaves either the old format or the new one."""
    version = db.pragma("user_version")
    if version > FORMAT_VERSION:
        raise StorageError(
            f"the store has format {version} and this release reads up to {FORMAT_VERSION}: upgrade robotmem"
        )
    if version < FORMAT_VERSION:
        with db:
            for script in MIGRATIONS[version:]:
                db.execute(script).fetchall()
            db.pragma("user_version", FORMAT_VERSION)
