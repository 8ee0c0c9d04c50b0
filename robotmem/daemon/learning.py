"""Decides when learning runs."""

from robotmem.config import Settings
from robotmem.daemon.background import Background
from robotmem.daemon.models import Models
from robotmem.daemon.pace import Pace
from robotmem.daemon.people import People, Person
from robotmem.store.records import Record


class Learning:
    def __init__(self, settings: Settings, people: People, pace: Pace, models: Models) -> None:
        self.background = Background("learning", people, pace, lambda person: None)

    def heard(self, person: Person, fresh: list[Record]) -> None:
        """Called once turns or an explicit memory are on disk, before the reply."""

    def conversation_ended(self, person: Person, conversation: str) -> None:
        """Must return at once."""

    def pending(self, person: Person) -> int:
        return 0

    def failures(self, person: Person) -> int:
        return 0
