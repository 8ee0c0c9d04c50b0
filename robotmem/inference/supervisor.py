"""Keeps a worker process alive and feeds it jobs. Nothing that a caller does here waits for that process."""

import itertools
import logging
import os
import threading
import time
from collections.abc import Iterator
from concurrent.futures import Future, InvalidStateError
from contextlib import closing, contextmanager, suppress
from multiprocessing.connection import wait
from typing import Any, Literal

from robotmem.config import Settings
from robotmem.inference.backlog import Backlog, Ticket
from robotmem.inference.jobs import Job, Priority, Result, WorkerError, WorkerUnavailable
from robotmem.inference.process import Process, Signal, WorkerHung, WorkerLost

log = logging.getLogger(__name__)

State = Literal["starting", "ready", "off", "failed"]

LOAD_SECONDS = 300.0
FIRST_PAUSE_SECONDS = 1.0
LONGEST_PAUSE_SECONDS = 300.0
OFF = "the worker is off"


class _Stopping(Exception):
    pass


class Worker:
    """Every method may be called from any thread. Futures are settled on the supervisor's, so keep callbacks short."""

    def __init__(self, settings: Settings) -> None:
        self.state: State = "starting" if settings.llm.enabled else "off"
        self.problem: str | None = None
        self._settings = settings
        self._lock = threading.Lock()
        self._backlog = Backlog()
        self._serials = itertools.count()
        self._forget = threading.Event()
        self._stopping = threading.Event()
        self._bell: int | None = None
        self._thread = threading.Thread(target=self._supervise, name="worker-supervisor", daemon=True)

    def start(self) -> None:
        """Returns at once. Jobs that are submitted while the models load wait for them."""
        if self.state == "starting":
            self._thread.start()

    def stop(self) -> None:
        self._stopping.set()
        self._ring()
        if self._thread.is_alive():
            self._thread.join()
        self._refuse_jobs("off", None)

    def submit(self, job: Job[Result], priority: Priority) -> Future[Result]:
        """Cancelling a future stops its job, even a running one."""
        ticket = Ticket(job, priority, next(self._serials))
        with self._lock:
            if self.state in ("off", "failed"):
                ticket.future.set_exception(WorkerUnavailable(self.problem or OFF))
                return ticket.future
            excess = self._backlog.add(ticket)
        ticket.future.add_done_callback(self._notice_cancellation)
        _turn_away(excess)
        self._ring()
        return ticket.future

    def forget(self) -> None:
        """Wipes the model's memory of the text that it last read, as soon as the running job has ended."""
        self._forget.set()
        self._ring()

    def _notice_cancellation(self, future: Future[Any]) -> None:
        if future.cancelled():
            future.set_running_or_notify_cancel()  # wakes concurrent.futures.wait
            self._ring()

    def _ring(self) -> None:
        with self._lock:
            if self._bell is not None:
                os.eventfd_write(self._bell, 1)

    def _supervise(self) -> None:
        pause = FIRST_PAUSE_SECONDS
        while not self._stopping.is_set():
            began = time.monotonic()
            try:
                self._employ()
            except _Stopping:
                return
            except (WorkerLost, OSError) as lost:
                if time.monotonic() - began > LONGEST_PAUSE_SECONDS:
                    pause = FIRST_PAUSE_SECONDS
                log.warning("worker.failed: %s; trying again in %.0f s", lost, pause)
                self._refuse_jobs("failed", str(lost))
            self._stopping.wait(pause)
            pause = min(2 * pause, LONGEST_PAUSE_SECONDS)

    def _employ(self) -> None:
        with self._open_bell(), closing(Process(self._settings)) as process:
            self._await_models(process)
            while True:
                self._step(process)

    @contextmanager
    def _open_bell(self) -> Iterator[None]:
        self._bell = bell = os.eventfd(0)
        try:
            yield
        finally:
            with self._lock:
                self._bell = None
            os.close(bell)

    def _await_models(self, process: Process) -> None:
        deadline = time.monotonic() + LOAD_SECONDS
        process.send(self._settings)
        while not self._wait(process, deadline):
            pass
        if (greeting := process.receive()) is not Signal.READY:
            raise WorkerLost(str(greeting))
        self.state, self.problem = "ready", None
        log.info("worker.ready")

    def _step(self, process: Process) -> None:
        if self._forget.is_set():
            self._forget.clear()
            process.send(Signal.FORGET)
        with self._lock:
            ticket = self._backlog.take()
        if ticket:
            self._run(process, ticket)
        elif self._wait(process, None):
            process.receive()  # an idle worker has nothing to say, so this reports its death

    def _run(self, process: Process, ticket: Ticket) -> None:
        try:
            outcome = self._outcome(process, ticket)
        except WorkerLost as lost:
            self._refuse_jobs("failed", str(lost))  # first, so that whoever hears of the failure sees the new state
            _settle(ticket, WorkerError(str(lost)))
            raise
        except _Stopping:
            _settle(ticket, WorkerUnavailable(OFF))
            raise
        if outcome is Signal.INTERRUPTED:
            self._requeue(ticket)
        else:
            _settle(ticket, outcome)

    def _outcome(self, process: Process, ticket: Ticket) -> object:
        deadline = time.monotonic() + self._settings.llm.job_seconds
        process.send(ticket.job)
        interrupted = False
        while not self._wait(process, deadline):
            if not interrupted and self._must_yield(ticket):
                process.send(Signal.INTERRUPT)
                interrupted = True
        return process.receive()

    def _must_yield(self, ticket: Ticket) -> bool:
        with self._lock:
            return ticket.future.cancelled() or (ticket.priority is not Priority.NOW and self._backlog.is_urgent())

    def _requeue(self, ticket: Ticket) -> None:
        with self._lock:
            excess = self._backlog.add(ticket)
        _turn_away(excess)

    def _wait(self, process: Process, deadline: float | None) -> bool:
        """Sleeps until the worker speaks (true) or the bell rings (false)."""
        assert self._bell is not None
        if self._stopping.is_set():
            raise _Stopping
        woken = wait([process.connection, self._bell], None if deadline is None else deadline - time.monotonic())
        if process.connection in woken:
            return True
        if deadline is not None and time.monotonic() >= deadline:
            raise WorkerHung
        if woken:
            os.eventfd_read(self._bell)
        return False

    def _refuse_jobs(self, state: State, problem: str | None) -> None:
        with self._lock:
            self.problem, self.state = problem, state
            waiting = self._backlog.take_all()
        for ticket in waiting:
            _settle(ticket, WorkerUnavailable(problem or OFF))


def _turn_away(excess: Ticket | None) -> None:
    if excess:
        _settle(excess, WorkerUnavailable("the worker has too many jobs waiting"))


def _settle(ticket: Ticket, outcome: object) -> None:
    with suppress(InvalidStateError):  # its owner has cancelled it
        if isinstance(outcome, WorkerError):
            ticket.future.set_exception(outcome)
        else:
            ticket.future.set_result(outcome)
