"""Checks stores, and rebuilds those that are at fault while the daemon serves everyone else."""

import logging
import math
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from weakref import WeakValueDictionary

from robotmem.daemon import failures
from robotmem.protocol.envelope import RequestError
from robotmem.store import checks, replacing

log = logging.getLogger(__name__)

# A small store is rebuilt within this, so that its person's requests succeed. After it they get `busy`.
PATIENCE_SECONDS = 2.0
# A check that led to no repair is not made again sooner, however often the store fails.
RECHECK_SECONDS = 60.0


class Mending:
    def __init__(self, close: Callable[[Path], None], reopen: Callable[[str], None]) -> None:
        self._close, self._reopen = close, reopen
        self._lock = threading.Lock()
        self._file_locks: WeakValueDictionary[Path, threading.Lock] = WeakValueDictionary()
        self._rebuilding_since: dict[Path, float] = {}
        self._checks: dict[Path, tuple[threading.Thread, float]] = {}

    @contextmanager
    def alone_with(self, path: Path, patient: bool = True) -> Iterator[None]:
        """Held by whoever opens, closes or replaces the file."""
        with self._lock:
            lock = self._file_locks.setdefault(path, threading.Lock())
        since = None if patient else self._rebuilding_since.get(path)
        if not lock.acquire(timeout=-1 if since is None else _patience_left(since)):
            raise RequestError("busy", "this person's store is being rebuilt; try again shortly")
        try:
            yield
        finally:
            lock.release()

    def look_into(self, path: Path, person: str) -> None:
        """For a store that has failed. Returns when it is mended, or when that takes too long to wait for."""
        with self._lock:
            thread, since = self._checks.get(path, (None, -math.inf))
            if not thread or (not thread.is_alive() and time.monotonic() - since > RECHECK_SECONDS):
                thread = threading.Thread(target=self._look_into, args=(path, person), name="mending", daemon=True)
                _, since = self._checks[path] = thread, time.monotonic()
                thread.start()
        thread.join(_patience_left(since))

    def _look_into(self, path: Path, person: str) -> None:
        try:
            if checks.condition(path) != "sound" and self.rebuild(path, person):
                del self._checks[path]
        except Exception as error:  # noqa: BLE001  (a traceback could quote what was said)
            failures.report("mending", error)

    def rebuild(self, path: Path, person: str | None, even_if_sound: bool = False) -> bool:
        """False if there was no need after all."""
        replacing.require_room(path)
        with self.alone_with(path):
            self._rebuilding_since[path] = time.monotonic()
            try:
                # Judged again now that nobody can purge or mend it, since a sound file must not be set aside.
                if (condition := checks.condition(path)) == "sound" and not even_if_sound:
                    return False
                self._close(path)
                replacing.rebuild(path, condition == "damaged", person)
            finally:
                del self._rebuilding_since[path]
        log.warning("store.rebuilt file=%s condition=%s", path.name, condition)
        if person is not None:
            self._reopen(person)
        return True


def _patience_left(since: float) -> float:
    return max(0.0, since + PATIENCE_SECONDS - time.monotonic())
