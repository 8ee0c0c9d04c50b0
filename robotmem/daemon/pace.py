"""Lets background work give way to speech."""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

# Background work still creeps on when speech never lets up.
LONGEST_YIELD_SECONDS = 0.1
# A reply that has been worked out has still to be sent.
SENDING_SECONDS = 0.002


class Pace:
    def __init__(self) -> None:
        self._changed = threading.Condition()
        self._answering = 0
        self._last_speech = float("-inf")

    @property
    def silence(self) -> float:
        """Seconds since anyone spoke."""
        return time.monotonic() - self._last_speech

    def note_speech(self) -> None:
        self._last_speech = time.monotonic()

    @contextmanager
    def answering(self) -> Iterator[None]:
        with self._changed:
            self._answering += 1
        try:
            yield
        finally:
            with self._changed:
                self._answering -= 1
                self.note_speech()
                self._changed.notify_all()

    def give_way(self) -> None:
        """Call between small steps of background work."""
        with self._changed:
            self._changed.wait_for(lambda: not self._answering, LONGEST_YIELD_SECONDS)
        if (left := SENDING_SECONDS - self.silence) > 0:
            time.sleep(left)
