"""Copies a store, whether or not a daemon is writing to it."""

from contextlib import closing
from pathlib import Path

import apsw

from robotmem.store import checks, files
from robotmem.store.connections import connect_visitor
from robotmem.store.schema import StorageError


def copy(path: Path, target: Path) -> None:
    """The copy shows one moment, is checked, and has no free pages in which erased text could linger."""
    draft = target.with_suffix(".draft")
    draft.touch(mode=0o600)
    try:
        with closing(connect_visitor(path)) as db:
            db.execute("VACUUM INTO ?", (str(draft.absolute()),))
        if checks.condition(draft, thorough=False) != "sound":
            raise StorageError("the store is damaged")
        files.flush(draft)
        draft.replace(target)
        files.flush(target.parent)
    except (apsw.Error, UnicodeDecodeError) as error:
        raise StorageError(str(error)) from None
    finally:
        draft.unlink(missing_ok=True)
