"""What sync needs to know without reading or writing the disk."""

import secrets
import threading

from robotmem.daemon.people import People


class Replication:
    def __init__(self, people: People) -> None:
        self.last_success: dict[str, float] = {}
        self._lock = threading.Lock()
        self._run = secrets.token_hex(8)
        self._count = 0
        self._changed_at: dict[str, int] = {}
        people.on_commit.append(lambda person, _: self._note(person.id))

    def _note(self, person: str) -> None:
        with self._lock:
            self._count += 1
            self._changed_at[person] = self._count

    def changed(self, since: str | None) -> tuple[list[str] | None, str]:
        """Who has changed since a stamp, or None if it is not of this run; and the present stamp."""
        run, _, count = (since or "").partition(".")
        with self._lock:
            stamp = f"{self._run}.{self._count}"
            if run != self._run or not count.isdecimal():
                return None, stamp
            return [person for person, at in self._changed_at.items() if at > int(count)], stamp
