"""The people whose stores are open. Only those who spoke lately are held in memory."""

import threading
import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass, field
from pathlib import Path

import apsw

from robotmem.config import Settings
from robotmem.protocol.standing import next_epoch
from robotmem.recall.mind import Mind
from robotmem.store.database import Changes, Store, store_path
from robotmem.store.profile import Profile


class Person:
    def __init__(self, id: str, store: Store) -> None:
        self.id = id
        self.store = store
        self.mind = Mind(store)

    @property
    def profile(self) -> Profile:
        return self.store.profile


@dataclass
class _Seat:
    """A person's place in memory. It exists while they are open or being opened."""

    person: Person | None = None
    opening: threading.Lock = field(default_factory=threading.Lock)
    users: int = 0
    last_active: float = 0.0


class People:
    def __init__(self, settings: Settings) -> None:
        self.on_open: list[Callable[[Person], None]] = []
        self.on_commit: list[Callable[[Person, Changes], None]] = []
        self._data_dir = settings.data_dir
        self._most_open = settings.active_people
        self._lock = threading.Lock()
        self._seats: dict[str, _Seat] = {}

    @contextmanager
    def find(self, id: str, active: bool = True) -> Iterator[Person | None]:
        """None for someone who has no store. Background work is not `active`, so it pushes nobody out of memory."""
        with self._seat(id, active) as seat:
            with seat.opening:
                person = self._open(seat, id) if seat.person or self.path(id).exists() else None
            yield person

    @contextmanager
    def create(self, id: str, active: bool = True) -> Iterator[Person]:
        with self._seat(id, active) as seat:
            with seat.opening:
                person = self._open(seat, id)
            yield person

    @contextmanager
    def consenting(self, id: str) -> Iterator[Person]:
        with self.find(id) as person:
            (person.profile if person else Profile()).require_consent()
            assert person
            yield person

    def peek(self, id: str) -> Person | None:
        """The person, if they are in memory. Never waits."""
        seat = self._seats.get(id)
        return seat.person if seat else None

    def held(self) -> list[Person]:
        with self._lock:
            return [seat.person for seat in self._seats.values() if seat.person]

    def path(self, id: str) -> Path:
        return store_path(self._data_dir, id)

    def on_disk(self) -> list[Path]:
        """Every store, the latest used first."""
        return sorted((self._data_dir / "people").glob("*.db"), key=lambda path: -path.stat().st_mtime)

    def destroy(self, id: str, epoch: str | None = None) -> int:
        """Erases the person and starts an epoch, by default the next. Returns how many memories went."""
        with self._seat(id, active=False) as seat, seat.opening:
            # Even with nothing kept here, the new epoch must reach the hub.
            store = self._open(seat, id).store
            with store.reading() as db:
                count = int(db.execute("SELECT count(*) FROM memories").get)
            seat.person = None
            store.destroy(epoch or next_epoch(store.profile.epoch, time.time()))
            self._announce(self._open(seat, id), Changes(erased={0}))
            return count

    def close(self) -> None:
        for person in self.held():
            person.store.close()

    @contextmanager
    def _seat(self, id: str, active: bool) -> Iterator[_Seat]:
        with self._lock:
            seat = self._seats.setdefault(id, _Seat())
            seat.users += 1
            if active:
                seat.last_active = time.monotonic()
        try:
            yield seat
        finally:
            with self._lock:
                seat.users -= 1
                if not seat.users and not seat.person:
                    del self._seats[id]
            self._evict()

    def _open(self, seat: _Seat, id: str) -> Person:
        if not seat.person:
            person = Person(id, Store(self.path(id)))
            person.store.on_commit.append(lambda _, changes: self._announce(person, changes))
            seat.person = person
            for listener in self.on_open:
                listener(person)
        return seat.person

    def _announce(self, person: Person, changes: Changes) -> None:
        for listener in self.on_commit:
            listener(person, changes)

    def _evict(self) -> None:
        with self._lock:
            # Two spare seats keep background work from reopening its store at every step.
            by_activity = sorted(self._seats.items(), key=lambda item: -item[1].last_active)
            surplus = [
                (id, seat)
                for place, (id, seat) in enumerate(by_activity)
                if place >= self._most_open + (0 if seat.last_active else 2) and not seat.users
            ]
            for id, _ in surplus:
                del self._seats[id]
        for _, seat in surplus:
            if seat.person:
                seat.person.store.close()


def owner(path: Path) -> str | None:
    """Whose store this is. A purged one no longer says."""
    with closing(apsw.Connection(str(path), flags=apsw.SQLITE_OPEN_READWRITE)) as db:
        return db.execute("SELECT person FROM profile").get if db.table_exists("main", "profile") else None  # type: ignore[no-any-return]
