"""Tells systemd that the daemon is ready, and that its request loop still turns."""

import os
import socket
import time

IDLE_WAKE_SECONDS = 60.0


def notify(message: str) -> None:
    if address := os.environ.get("NOTIFY_SOCKET"):
        with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as sender:
            sender.sendto(message.encode(), "\0" + address[1:] if address.startswith("@") else address)


class Watchdog:
    def __init__(self) -> None:
        self._interval = int(os.environ.get("WATCHDOG_USEC", 0)) / 2e6
        self._due = 0.0

    def feed(self) -> float:
        """Returns the seconds within which to call again."""
        if not self._interval:
            return IDLE_WAKE_SECONDS
        if (now := time.monotonic()) >= self._due - 0.001:
            notify("WATCHDOG=1")
            self._due = now + self._interval
        return self._due - now
