"""Tells systemd that the daemon is ready, and that it still gets its work done."""

import logging
import os
import socket
import time
from collections.abc import Callable

log = logging.getLogger(__name__)

# A signal that arrives just before the loop goes to sleep is acted on only when it wakes.
IDLE_WAKE_SECONDS = 2.0
# The loop answers a deadline whatever its threads do. One that is stuck for this many watchdog periods counts too.
STUCK_PERIODS = 10


def notify(message: str) -> None:
    if address := os.environ.get("NOTIFY_SOCKET"):
        try:
            with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM | socket.SOCK_NONBLOCK) as sender:
                sender.sendto(message.encode(), "\0" + address[1:] if address.startswith("@") else address)
        except OSError as error:
            log.warning("systemd.unreachable: %s", error)


class Watchdog:
    def __init__(self, longest_task_seconds: Callable[[], float]) -> None:
        self._longest_task_seconds = longest_task_seconds
        self._period = int(os.environ.get("WATCHDOG_USEC", 0)) / 1e6
        self._due = 0.0

    def feed(self) -> float:
        """Returns the seconds within which to call again."""
        if not self._period:
            return IDLE_WAKE_SECONDS
        if (now := time.monotonic()) >= self._due - 0.001:
            if (seconds := self._longest_task_seconds()) < STUCK_PERIODS * self._period:
                notify("WATCHDOG=1")
            else:
                log.error("daemon.stuck seconds=%.0f", seconds)
            self._due = now + min(self._period / 2, IDLE_WAKE_SECONDS)
        return self._due - now
