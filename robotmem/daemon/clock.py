"""The wall clock, and whether to believe it. Deadlines never use it: they are monotonic."""

import threading
import time
from pathlib import Path

from robotmem.store.dating import EARLIEST_PLAUSIBLE, Reading

BOOT_ID = Path("/proc/sys/kernel/random/boot_id")
# systemd-timesyncd makes the folder when it starts, on the time of the last shutdown, and the file once it has the
# true time. The kernel's own flag is out of reach under ProtectClock.
SYNCHRONISED = Path("/run/systemd/timesync/synchronized")

# A set clock that moves by this much is doubted until it goes back, or has kept the new time for as long again.
JUMP_SECONDS = 24 * 3600.0


class Clock:
    def __init__(self) -> None:
        self._boot = BOOT_ID.read_text().strip()
        self._lock = threading.Lock()
        self._booted: float | None = None
        """When the board started, by the last reading that was trusted."""
        self._last_trusted = 0.0

    def now(self) -> float:
        return time.time()

    def read(self) -> Reading:
        with self._lock:
            # Asked first: the file appears only after the clock has moved.
            waiting = SYNCHRONISED.parent.exists() and not SYNCHRONISED.exists()
            now, uptime = time.time(), time.clock_gettime(time.CLOCK_BOOTTIME)
            is_set = now >= EARLIEST_PLAUSIBLE and not waiting
            jumped = self._booted is not None and abs(now - uptime - self._booted) > JUMP_SECONDS
            if trusted := is_set and (not jumped or uptime - self._last_trusted > JUMP_SECONDS):
                self._booted, self._last_trusted = now - uptime, uptime
            return Reading(now, self._boot, uptime, is_set, trusted)
