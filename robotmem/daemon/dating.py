"""Watches the clock, and gives turns their true time once it is set."""

import logging
import threading

from robotmem.daemon.background import Background
from robotmem.daemon.clock import Clock
from robotmem.daemon.pace import Pace
from robotmem.daemon.people import People, Person
from robotmem.store import dating

log = logging.getLogger(__name__)

LOOK_SECONDS = 1.0


class Dating:
    def __init__(self, people: People, pace: Pace, clock: Clock) -> None:
        self._people, self._clock = people, clock
        self._last = clock.read()
        self._stopping = threading.Event()
        self.background = Background("dating", people, pace, self._step)

    def note(self, person: Person, clock: dating.Reading) -> None:
        """Call after stamping, since the clock may have been set between the reading and the commit."""
        if not clock.trusted:
            self.background.wake(person.id)

    def watch(self) -> None:
        threading.Thread(target=self._watch, name="clock", daemon=True).start()

    def stop(self) -> None:
        self._stopping.set()

    def _watch(self) -> None:
        while not self._stopping.wait(LOOK_SECONDS):
            old, new = self._last, self._clock.read()
            self._last, moved = new, new.booted - old.booted
            if abs(moved) > dating.SLACK_SECONDS or (old.is_set, old.trusted) != (new.is_set, new.trusted):
                log.info("clock.changed seconds=%.0f trusted=%s", moved, new.trusted)
                for id in self._people.everyone():
                    self.background.wake(id)

    def _step(self, person: Person) -> None:
        with person.store.reading() as db:
            if not dating.corrections(db, self._clock.read()):
                return
        with person.store.transaction() as db:
            moved = dating.correct(db, self._clock.read())
        log.info("clock.corrected memories=%d", moved)
