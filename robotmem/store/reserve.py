"""Room on the disk that is kept for erasing, which has to write before it frees anything."""

import os
import shutil
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

# Enough to move a full write-ahead log into its store, and as much again for the erasure itself.
RESERVE_BYTES = 8 << 20
STEP_BYTES = 64 << 10


class Reserve:
    def __init__(self, data_dir: Path) -> None:
        self._file = data_dir / "reserve"
        self._lock = threading.Lock()
        self._borrowers = 0
        self._held = 0

    @contextmanager
    def lent(self) -> Iterator[None]:
        """Frees the room for the length of the block, if the disk is short of it."""
        with self._lock, suppress(OSError):  # a read-only disk has nothing to lend, and the erasure will say so
            self._borrowers += 1
            if shutil.disk_usage(self._file.parent).free < 2 * RESERVE_BYTES:
                os.truncate(self._file, 0)
                self._held = 0
        try:
            yield
        finally:
            with self._lock:
                self._borrowers -= 1
            self.fill()

    def fill(self) -> None:
        """Takes back what is missing, or as much of it as there is."""
        with self._lock, suppress(OSError):
            if self._held < RESERVE_BYTES and not self._borrowers:
                with self._file.open("ab") as file:
                    self._held = file.tell()
                    while self._held < RESERVE_BYTES:
                        os.posix_fallocate(file.fileno(), self._held, STEP_BYTES)
                        self._held += STEP_BYTES
