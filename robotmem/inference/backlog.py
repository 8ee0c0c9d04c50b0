"""The jobs that wait for the worker, and the order in which they run."""

from concurrent.futures import Future
from dataclasses import dataclass, field
from typing import Any

from robotmem.inference.jobs import Job, Priority

MAX_WAITING = 256


@dataclass(eq=False)
class Ticket:
    job: Job[Any]
    priority: Priority
    serial: int
    future: Future[Any] = field(default_factory=Future)

    @property
    def place(self) -> tuple[int, int]:
        """Background work keeps its order. In a conversation, the newest words matter most."""
        return self.priority, self.serial if self.priority is Priority.BACKGROUND else -self.serial


class Backlog:
    """Not thread-safe. It settles no future itself, so that no callback runs under its owner's lock."""

    def __init__(self) -> None:
        self._tickets: list[Ticket] = []

    def add(self, ticket: Ticket) -> Ticket | None:
        """Returns the ticket that no longer fits, which may be this one."""
        self._tickets.append(ticket)
        self._sort()
        return self._tickets.pop() if len(self._tickets) > MAX_WAITING else None

    def take(self) -> Ticket | None:
        self._sort()
        return self._tickets.pop(0) if self._tickets else None

    def take_all(self) -> list[Ticket]:
        tickets, self._tickets = self._tickets, []
        return tickets

    def is_urgent(self) -> bool:
        return any(ticket.priority is Priority.NOW and not ticket.future.cancelled() for ticket in self._tickets)

    def _sort(self) -> None:
        self._tickets = sorted((t for t in self._tickets if not t.future.cancelled()), key=lambda t: t.place)
