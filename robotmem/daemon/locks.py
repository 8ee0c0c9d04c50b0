"""Keeps a second daemon away from the first one's files and socket."""

import fcntl
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path

from robotmem.errors import RobotmemError


def data_lock(data_dir: Path) -> AbstractContextManager[None]:
    return exclusive(data_dir / "lock", f"the data folder {data_dir}")


def in_use(data_dir: Path) -> bool:
    try:
        with data_lock(data_dir):
            return False
    except RobotmemError:
        return True


@contextmanager
def exclusive(lock_file: Path, what: str) -> Iterator[None]:
    """The kernel releases the lock however the process ends, so a kill leaves nothing to clean up."""
    try:
        lock_file.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        if not lock_file.exists():
            lock_file.touch(mode=0o600)
        lock = lock_file.open("rb")  # for reading, so that a daemon can start on a read-only disk
    except OSError as error:
        raise RobotmemError(f"cannot use {what}: {error.strerror}") from None
    with lock:
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise RobotmemError(f"another daemon is already using {what}") from None
        yield
