"""A thread that works for one person after another, in small steps."""

import threading
import time
from collections.abc import Callable

from robotmem.daemon import failures
from robotmem.daemon.pace import Pace
from robotmem.daemon.people import People, Person
from robotmem.store.database import StoreClosed

FIRST_RETRY_SECONDS = 1.0
LONGEST_RETRY_SECONDS = 60.0

Step = Callable[[Person], float | None]
"""Does a little work. Returns the seconds until there is more, or None when all is done."""


class Background:
    def __init__(self, name: str, people: People, pace: Pace, step: Step) -> None:
        self._name, self._people, self._pace, self._step = name, people, pace, step
        self._changed = threading.Condition()
        self._due: dict[str, float] = {}
        self._retry: dict[str, float] = {}
        self._stopping = False
        self._thread = threading.Thread(target=self._work, name=name, daemon=True)

    def start(self) -> None:
        self._thread.start()

    def stop(self) -> None:
        with self._changed:
            self._stopping = True
            self._changed.notify()

    def wake(self, person: str, after: float = 0.0) -> None:
        with self._changed:
            self._due[person] = min(self._due.get(person, float("inf")), time.monotonic() + after)
            self._changed.notify()

    def _work(self) -> None:
        while (id := self._next()) is not None:
            self._pace.give_way()
            if (again := self._attempt(id)) is not None:
                self.wake(id, again)

    def _next(self) -> str | None:
        with self._changed:
            while not self._stopping:
                id = min(self._due, key=self._due.__getitem__, default=None)
                wait = None if id is None else self._due[id] - time.monotonic()
                if id is not None and wait is not None and wait <= 0:
                    del self._due[id]
                    return id
                self._changed.wait(wait)
        return None

    def _attempt(self, id: str) -> float | None:
        try:
            with self._people.find(id, active=False) as person:
                again = self._step(person) if person else None
        except StoreClosed:
            return FIRST_RETRY_SECONDS
        except Exception as error:  # noqa: BLE001  (one person's fault must not stop the others' work)
            failures.report(self._name, error)
            self._retry[id] = min(2 * self._retry.get(id, FIRST_RETRY_SECONDS / 2), LONGEST_RETRY_SECONDS)
            return self._retry[id]
        self._retry.pop(id, None)
        return again
