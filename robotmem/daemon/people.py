"""The people whose stores are open. Only those who spoke lately are held in memory."""

import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from robotmem.config import Settings
from robotmem.daemon import failures
from robotmem.daemon.mending import Mending
from robotmem.recall.mind import Mind
from robotmem.store import checks, files, replacing
from robotmem.store.connections import SIGNS_OF_DAMAGE
from robotmem.store.database import Changes, Store, StoreClosed
from robotmem.store.profile import Profile
from robotmem.store.reserve import Reserve

# These keep background work from reopening its store at every step.
SPARE_SEATS = 2


class Person:
    def __init__(self, id: str, store: Store) -> None:
        self.id = id
        self.store = store
        self.mind = Mind(store)

    @property
    def profile(self) -> Profile:
        return self.store.profile


@dataclass(eq=False)
class _Seat:
    """A person's place in memory. It exists while they are open or being opened."""

    id: str
    person: Person | None = None
    users: int = 0
    last_active: float = 0.0
    last_used: float = 0.0
    leaving: bool = False

    @property
    def claim(self) -> tuple[float, bool, float]:
        return self.last_active, bool(self.person and self.person.mind.loaded), self.last_used


class People:
    def __init__(self, settings: Settings) -> None:
        self.on_commit: list[Callable[[Person, Changes], None]] = []
        self.reserve = Reserve(settings.data_dir)
        self.mending = Mending(self._close_file, self._announce_replaced)
        self.data_dir = settings.data_dir
        self._most_open = settings.active_people
        self._lock = threading.Lock()
        self._seats: dict[str, _Seat] = {}
        self._stopping = False

    @contextmanager
    def find(self, id: str, active: bool = True) -> Iterator[Person | None]:
        """None for someone who has no store. Background work is not `active`, so it pushes nobody out of memory."""
        seat = self._sit(id, active)
        try:
            yield self._enter(seat, create=False)
        finally:
            self._rise(seat)

    @contextmanager
    def create(self, id: str, active: bool = True) -> Iterator[Person]:
        seat = self._sit(id, active)
        try:
            person = self._enter(seat, create=True)
            assert person
            yield person
        finally:
            self._rise(seat)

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
        return files.store_path(self.data_dir, id)

    def survey(self) -> Iterator[tuple[Path, str | None]]:
        """Every store and whose it is, if it says. The latest written come first."""
        for path in files.stores_in(self.data_dir):
            person = None
            try:
                with self.mending.alone_with(path):
                    files.settle(path)
                    person = checks.owner(path)
            except failures.STORAGE_FAULTS as error:
                failures.report("survey", error)
            yield path, person

    def everyone(self) -> Iterator[str]:
        return (id for _, id in self.survey() if id is not None)

    def destroy(self, id: str, epoch: str | None = None) -> int:
        """Erases the person and starts an epoch, by default the next. Returns how many memories went."""
        path = self.path(id)
        with self.reserve.lent(), self.mending.alone_with(path):
            self._close_file(path)
            # Even with nothing kept here, the new epoch must reach the hub.
            count = replacing.purge(path, epoch, time.time())
        self._announce_replaced(id)
        return count

    def close(self) -> None:
        self._stopping = True
        for person in self.held():
            person.store.close()

    def _sit(self, id: str, active: bool) -> _Seat:
        with self._lock:
            seat = self._seats.get(id) or self._seats.setdefault(id, _Seat(id))
            seat.users += 1
            seat.last_used = time.monotonic()
            if active:
                seat.last_active = seat.last_used
        return seat

    def _rise(self, seat: _Seat) -> None:
        with self._lock:
            seat.users -= 1
            if not seat.users and not seat.person:
                del self._seats[seat.id]
            if len(self._seats) > self._most_open + SPARE_SEATS:
                self._evict()

    def _enter(self, seat: _Seat, create: bool) -> Person | None:
        if person := seat.person:
            if person.store.suspect:
                person.store.suspect = False
                self.mending.look_into(person.store.path, seat.id)
            if not person.store.closed:
                return person
        try:
            return self._open(seat, create)
        except SIGNS_OF_DAMAGE:
            self.mending.look_into(self.path(seat.id), seat.id)
            return self._open(seat, create)

    def _open(self, seat: _Seat, create: bool) -> Person | None:
        path = self.path(seat.id)
        with self.mending.alone_with(path, patient=False):
            if self._stopping:
                raise StoreClosed("the daemon is stopping")
            if seat.person and not seat.person.store.closed:
                return seat.person
            _vacate(seat)
            files.settle(path)
            if create or path.exists():
                person = Person(seat.id, Store(path))
                person.store.on_commit.append(lambda _, changes: self._announce(person, changes))
                seat.person = person
            return seat.person

    def _announce(self, person: Person, changes: Changes) -> None:
        self.reserve.fill()
        for listener in self.on_commit:
            listener(person, changes)

    def _announce_replaced(self, id: str) -> None:
        with self.create(id, active=False) as person:
            self._announce(person, Changes(erased={0}))

    def _close_file(self, path: Path) -> None:
        for person in self.held():
            if person.store.path == path:
                seat = self._sit(person.id, active=False)
                try:
                    _vacate(seat)
                finally:
                    self._rise(seat)

    def _evict(self) -> None:
        taken = [seat for seat in self._seats.values() if seat.person and not seat.leaving]
        others = sorted(taken, key=lambda seat: seat.claim, reverse=True)[self._most_open :]
        for seat in sorted(others, key=lambda seat: seat.last_used, reverse=True)[SPARE_SEATS:]:
            if not seat.users:
                seat.leaving = True
                # Closing writes to the disk, which no reply should wait for.
                threading.Thread(target=self._see_out, args=(seat,), name="evicting", daemon=True).start()

    def _see_out(self, seat: _Seat) -> None:
        with self.mending.alone_with(self.path(seat.id)):
            with self._lock:
                seat.leaving = False
                if seat.users or not seat.person:
                    return
                del self._seats[seat.id]
            _vacate(seat)


def _vacate(seat: _Seat) -> None:
    person, seat.person = seat.person, None
    if person:
        person.store.close()
