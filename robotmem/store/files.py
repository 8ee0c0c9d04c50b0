"""A person's files, and how one store takes another's place so that a kill leaves exactly one of them."""

import hashlib
import os
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import Literal, get_args

import apsw

from robotmem.store.connections import connect_writer, log_of

Succession = Literal["purged", "salvaged", "rebuilt"]
"""Why a store is replaced. A purge takes the set-aside file along, and a salvage leaves one."""


def store_path(data_dir: Path, person: str) -> Path:
    # A hash is a safe name for any id, and tells nothing about who it is.
    return data_dir / "people" / f"{hashlib.sha256(person.encode()).hexdigest()[:32]}.db"


def stores_in(data_dir: Path) -> list[Path]:
    """Every store, the latest written first."""
    return sorted({path.with_suffix(".db") for path in _named(data_dir, "db", *get_args(Succession))}, key=_age)


def set_aside_in(data_dir: Path) -> list[Path]:
    return sorted(_named(data_dir, "damaged"))


def set_aside(path: Path) -> Path:
    return path.with_suffix(".damaged")


def discard_set_aside(path: Path) -> None:
    if set_aside(path).exists():
        _remove(set_aside(path))
        flush(path.parent)


@contextmanager
def successor(path: Path, why: Succession) -> Iterator[apsw.Connection]:
    """An empty database that replaces the store at `path`, which must be closed, when the block ends."""
    draft = path.with_suffix(".draft")
    settle(path)
    try:
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        draft.touch(mode=0o600)
        with closing(connect_writer(draft)) as db:
            db.pragma("journal_mode", "memory")  # a draft that is cut short is thrown away
            yield db
            db.pragma("journal_mode", "wal")
        flush(draft)
        draft.replace(path.with_suffix(f".{why}"))  # from here on, `settle` finishes the job
        flush(path.parent)
    finally:
        settle(path)


def settle(path: Path) -> None:
    """Finishes or undoes a replacement. Each step can be repeated after a kill."""
    _remove(path.with_suffix(".draft"))
    for why in get_args(Succession):
        if (new := path.with_suffix(f".{why}")).exists():
            if why == "purged":
                _remove(set_aside(path))
            if why == "salvaged":
                _put_aside(path)
            _remove(path)
            flush(path.parent)  # the old log must never meet the new file
            new.replace(path)
            flush(path.parent)


def flush(path: Path) -> None:
    """Makes a file's bytes, or a folder's names, survive a power cut."""
    descriptor = os.open(path, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)


def _put_aside(path: Path) -> None:
    if path.exists():
        _remove(set_aside(path))
        path.replace(set_aside(path))
    if log_of(path).exists():
        log_of(path).replace(log_of(set_aside(path)))


def _remove(database: Path) -> None:
    for ending in ("-wal", "-shm", "-journal", ""):
        # On a read-only disk, unlinking fails even for a name that is not there.
        if (file := database.with_name(database.name + ending)).exists():
            file.unlink(missing_ok=True)


def _named(data_dir: Path, *suffixes: str) -> list[Path]:
    return [path for path in (data_dir / "people").glob("*.*") if path.suffix[1:] in suffixes]


def _age(path: Path) -> float:
    latest = 0.0
    for file in (path, log_of(path)):
        with suppress(FileNotFoundError):
            if (stat := file.stat()).st_size:
                latest = max(latest, stat.st_mtime)
    return -latest
