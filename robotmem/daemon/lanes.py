"""Threads that take clients in turn, so that no client can hold up another."""

import threading
import time
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass
from enum import Enum
from queue import SimpleQueue

MOST_WAITING_PER_CLIENT = 16
MOST_WAITING = 256
# The other half is kept for clients that wait for each reply, so that floods cannot crowd them out.
MOST_WAITING_BEHIND_THEMSELVES = MOST_WAITING // 2


@dataclass(frozen=True, eq=False)
class Task:
    run: Callable[[], None]
    is_moot: Callable[[], bool]
    """Whether nobody needs it any more, so that it may give up its place."""


class Lane(Enum):
    """Work in one lane never waits for work in another."""

    SPEECH = "speech"
    READ = "read"
    WRITE = "write"
    SLOW = "slow"
    """For requests that wait on the worker or on background work."""


THREADS = {Lane.SPEECH: 3, Lane.READ: 3, Lane.WRITE: 4, Lane.SLOW: 6}


class FairPool:
    """Runs each client's tasks in order, one at a time."""

    def __init__(self, lane: Lane) -> None:
        self._lock = threading.Lock()
        self._tasks: dict[bytes, deque[Task]] = {}
        self._waiting = 0
        self._first_seen: dict[Task, float] = {}
        self._turns: SimpleQueue[bytes] = SimpleQueue()
        for _ in range(THREADS[lane]):
            threading.Thread(target=self._work, name=lane.value, daemon=True).start()

    def offer(self, client: bytes, task: Task) -> bool:
        """False if there is no room."""
        with self._lock:
            tasks = self._tasks.get(client)
            # The first may be running.
            while tasks and len(tasks) > 1 and tasks[-1].is_moot():
                tasks.pop()
                self._waiting -= 1
            if self._waiting >= MOST_WAITING or (
                tasks and (len(tasks) >= MOST_WAITING_PER_CLIENT or self._waiting >= MOST_WAITING_BEHIND_THEMSELVES)
            ):
                return False
            self._waiting += 1
            self._tasks.setdefault(client, deque()).append(task)
        if tasks is None:
            self._turns.put(client)
        return True

    def longest_wait(self) -> float:
        """For how many seconds calls to this method have found the same task first in its client's line."""
        now = time.monotonic()
        with self._lock:
            self._first_seen = {tasks[0]: self._first_seen.get(tasks[0], now) for tasks in self._tasks.values()}
        return now - min(self._first_seen.values(), default=now)

    def _work(self) -> None:
        while True:
            self._serve(self._turns.get())

    def _serve(self, client: bytes) -> None:
        tasks = self._tasks[client]
        tasks[0].run()
        with self._lock:
            tasks.popleft()
            self._waiting -= 1
            if tasks:
                self._turns.put(client)
            else:
                del self._tasks[client]
