"""The parts of the daemon, put together."""

import threading
from datetime import datetime

from robotmem.config import Settings
from robotmem.daemon import care
from robotmem.daemon.clock import Clock
from robotmem.daemon.dating import Dating
from robotmem.daemon.indexing import Indexing
from robotmem.daemon.learning import Learning
from robotmem.daemon.models import Models
from robotmem.daemon.pace import Pace
from robotmem.daemon.people import People, Person
from robotmem.daemon.replication import Replication
from robotmem.daemon.speech import Speech
from robotmem.protocol.care import Check
from robotmem.store.database import Changes

# More than this, and starting would be slowed by people who may not speak today.
PEOPLE_WARMED = 3


class Daemon:
    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self.clock = Clock()
        self.pace = Pace()
        self.models = Models(settings)
        self.people = People(settings)
        self.replication = Replication(self.people)
        self.dating = Dating(self.people, self.pace, self.clock)
        self.indexing = Indexing(self.people, self.pace, self.models)
        self.learning = Learning(settings, self.people, self.pace, self.models)
        self.speech = Speech(settings.recall, self.people, self.pace, self.models, self.clock)
        self._backgrounds = (
            self.dating.background,
            self.indexing.background,
            self.learning.background,
            self.speech.warming,
        )
        self.people.on_commit.append(self._wipe_worker)

    def start(self) -> None:
        """Returns at once: requests are answered while the models load."""
        for background in self._backgrounds:
            background.start()
        for task in (self.models.load, self._resume):
            threading.Thread(target=task, name="starting", daemon=True).start()

    def stop(self) -> None:
        for background in self._backgrounds:
            background.stop()
        self.dating.stop()
        self.models.worker.stop()
        self.people.close()

    def moment(self, person: Person, at: datetime | None) -> float:
        return person.profile.seconds(at) if at else self.clock.now()

    def _resume(self) -> None:
        """Takes up the work that the last run left, readies those who spoke last, and looks for damage."""
        self.people.reserve.fill()
        for place, id in enumerate(self.people.everyone()):
            if place < min(PEOPLE_WARMED, self.settings.active_people):
                self.speech.warming.wake(id)
            for background in (self.dating.background, self.indexing.background, self.learning.background):
                background.wake(id)
        self.dating.watch()
        # Damage is best found before a reply needs the page, but not before the first reply.
        self.models.await_embedder()
        care.check(self.people, Check(rebuild="faulty"), thorough=False)

    def _wipe_worker(self, _: Person, changes: Changes) -> None:
        if changes.erased:
            self.models.worker.forget()
