"""Keeps people in agreement with the hub for as long as it runs."""

import logging
import threading
import time
from contextlib import suppress
from dataclasses import dataclass
from queue import Empty, SimpleQueue

from robotmem.client import Client, DaemonUnavailable
from robotmem.errors import RobotmemError
from robotmem.protocol.sync import SyncWatch
from robotmem.sync import network
from robotmem.sync.hub_client import HubClient
from robotmem.sync.rounds import Tally, step

log = logging.getLogger(__name__)

# Shorter than the minute after which proxies commonly drop a silent connection.
LONG_POLL_SECONDS = 25.0
DAEMON_POLL_SECONDS = 0.5
REPORT_SECONDS = 5.0


@dataclass
class _Backoff:
    failures: int = 0
    not_before: float = 0.0

    @property
    def seconds_left(self) -> float:
        return max(0.0, self.not_before - time.monotonic())

    def fail(self, error: RobotmemError) -> None:
        self.failures += 1
        seconds = max(network.delay(self.failures), error.retry_after if isinstance(error, network.Unreachable) else 0)
        self.not_before = time.monotonic() + seconds
        log.warning("sync.failed retry_in=%.1fs cause=%s", seconds, error)


class Follower:
    """One thread waits on the hub. The caller's asks the daemon what has changed, and makes the exchanges."""

    def __init__(self, daemon: Client, hub: HubClient) -> None:
        self._daemon, self._hub = daemon, hub
        self._news: SimpleQueue[dict[str, str]] = SimpleQueue()
        self._tallies: dict[str, Tally] = {}
        self._due: dict[str, _Backoff] = {}
        self._stamp: str | None = None
        self._daemon_backoff = _Backoff()
        self._next_report = 0.0

    def run(self, stop: threading.Event) -> None:
        """A refused token is an error at the start. Every later failure is waited out."""
        with suppress(network.Unreachable):
            self._news.put(self._hub.people().versions)
        threading.Thread(target=self._watch_hub, args=(stop,), name="hub-watch", daemon=True).start()
        while not stop.is_set():
            confirmed = self._hear_hub()
            if not self._daemon_backoff.seconds_left:
                self._ask_daemon(confirmed)
            for person in [person for person, backoff in self._due.items() if not backoff.seconds_left]:
                if not self._daemon_backoff.failures:
                    self._step(person)

    def _watch_hub(self, stop: threading.Event) -> None:
        tag, backoff = None, _Backoff()
        while not stop.wait(backoff.seconds_left):
            try:
                people = self._hub.people(tag, LONG_POLL_SECONDS)
            except RobotmemError as error:
                backoff.fail(error)
                tag = None
            else:
                self._news.put(people.versions)
                tag, backoff = people.tag, _Backoff()

    def _hear_hub(self) -> list[str]:
        """Waits until there is news or work. Returns the people who are confirmed to be up to date."""
        next_work = min((backoff.seconds_left for backoff in self._due.values()), default=DAEMON_POLL_SECONDS)
        try:
            versions = self._news.get(timeout=min(DAEMON_POLL_SECONDS, self._daemon_backoff.seconds_left or next_work))
        except Empty:
            return []
        while not self._news.empty():
            versions = self._news.get()
        self._tallies = {person: self._tallies.get(person) or Tally(person) for person in versions}
        for person, tally in self._tallies.items():
            if tally.version != versions[person]:
                tally.version, self._due[person] = None, _Backoff()
        self._due = {person: backoff for person, backoff in self._due.items() if person in versions}
        return [person for person in versions if person not in self._due]

    def _ask_daemon(self, confirmed: list[str]) -> None:
        try:
            reply = self._daemon.send(SyncWatch(since=self._stamp, agreed=confirmed))
        except RobotmemError as error:
            self._daemon_backoff.fail(error)
            return
        self._stamp, self._daemon_backoff = reply.stamp, _Backoff()
        for person in self._tallies if reply.changed is None else self._tallies.keys() & reply.changed:
            self._due.setdefault(person, _Backoff())

    def _step(self, person: str) -> None:
        try:
            agreed = step(self._daemon, self._hub, self._tallies[person])
        except RobotmemError as error:
            (self._daemon_backoff if isinstance(error, DaemonUnavailable) else self._due[person]).fail(error)
            return
        if agreed:
            del self._due[person]
        else:
            self._due[person] = _Backoff()
            self._report()

    def _report(self) -> None:
        left = sum(tally.left for tally in self._tallies.values())
        if left and time.monotonic() >= self._next_report:
            self._next_report = time.monotonic() + REPORT_SECONDS
            log.info("sync.progress changes_left=%d", left)
