"""The request loop. It never touches a disk or a model, which is why it can always meet a deadline."""

import heapq
import os
import select
import time
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from typing import Any

import zmq

from robotmem.daemon import failures, ops  # noqa: F401  (importing ops fills ROUTES)
from robotmem.daemon.budget import Budget
from robotmem.daemon.lanes import FairPool, Lane, Task
from robotmem.daemon.routing import ROUTES
from robotmem.daemon.service import Daemon
from robotmem.daemon.systemd import Watchdog
from robotmem.daemon.unread import LARGE_REPLY_BYTES, Unread
from robotmem.errors import RobotmemError
from robotmem.protocol.envelope import (
    Done,
    Output,
    Request,
    RequestError,
    RequestId,
    parse_request,
    read_frame,
    reply_frame,
)
from robotmem.protocol.recall import Context, ContextReply, Prefetch, Search

# A frame above this is dropped by ZeroMQ without a reply; below it, one past the protocol's limit gets `too_large`.
MAX_FRAME_BYTES = 64 << 20
QUEUED_PER_CLIENT = 64
MOST_ENVELOPE_FRAMES = 8
# Refusing a flood at full speed would take the interpreter from those who are being served. With this pause, ZeroMQ
# holds the flood back. It reads from clients in turn, so another's request waits for one pause per flooder.
REFUSAL_PAUSE_SECONDS = 0.001

Outcome = Output | RequestError


@dataclass(eq=False)
class Call:
    envelope: list[bytes]
    received: float = field(default_factory=time.monotonic)
    id: RequestId = None
    budget: Budget | None = None
    answered: bool = False

    def __lt__(self, other: "Call") -> bool:
        return self.due < other.due

    @property
    def due(self) -> float:
        assert self.budget
        return self.budget.due


class Server:
    def __init__(self, daemon: Daemon) -> None:
        self._daemon = daemon
        self._pools = {lane: FairPool(lane) for lane in Lane}
        self._deadlines: list[Call] = []
        self._finished: deque[tuple[Call, Outcome]] = deque()
        self._unread = Unread()
        self._bell = os.eventfd(0, os.EFD_NONBLOCK)
        self._stopping = False
        self._socket: zmq.Socket[bytes] = zmq.Context.instance().socket(zmq.ROUTER)
        self._socket.setsockopt(zmq.LINGER, 100)
        self._socket.setsockopt(zmq.MAXMSGSIZE, MAX_FRAME_BYTES)
        self._socket.setsockopt(zmq.RCVHWM, QUEUED_PER_CLIENT)
        try:
            self._socket.bind(daemon.settings.socket)
        except zmq.ZMQError as error:
            self._socket.close()
            raise RobotmemError(f"cannot listen at {daemon.settings.socket}: {error.strerror}") from None

    def run(self) -> None:
        watchdog = Watchdog(lambda: max(self._pools[lane].longest_wait() for lane in Lane if lane is not Lane.SLOW))
        poller = zmq.Poller()
        poller.register(self._socket, zmq.POLLIN)
        poller.register(self._bell, zmq.POLLIN)
        while not self._stopping:
            wait = min(watchdog.feed(), self._answer_overdue())
            for source, _ in poller.poll(int(wait * 1000)):
                if source is self._socket:
                    self._receive()
                else:
                    self._send_finished()
        self._socket.close()

    def stop(self) -> None:
        self._stopping = True
        os.eventfd_write(self._bell, 1)

    def _receive(self) -> None:
        *envelope, frame = self._socket.recv_multipart()
        call = Call(envelope[:MOST_ENVELOPE_FRAMES])
        try:
            fields = read_frame(frame)
            if type(id := fields.get("id")) in (str, int):
                call.id = id
            self._dispatch(call, parse_request(fields))
        except Exception as error:  # noqa: BLE001  (every request gets a reply)
            self._send(call, failures.report("request", error))

    def _dispatch(self, call: Call, request: Request[Any]) -> None:
        speech = self._daemon.speech
        if isinstance(request, Context):
            if speech.answer_at_once(request, partial(self._send, call)):
                return
            call.budget = Budget(call.received, request.budget_ms, speech.least_answer(request))
            self._queue(
                call, Lane.SLOW if request.deep else Lane.SPEECH, request, partial(speech.answer, request, call.budget)
            )
            heapq.heappush(self._deadlines, call)
        elif isinstance(request, Prefetch):
            self._queue(call, Lane.SPEECH, request, speech.expect(request), partial(speech.is_superseded, request))
            self._send(call, Done())
        else:
            handler, lane = ROUTES[request.op]
            deep = isinstance(request, Search) and request.deep
            self._queue(call, Lane.SLOW if deep else lane, request, partial(handler, self._daemon, request))

    def _queue(
        self,
        call: Call,
        lane: Lane,
        request: Request[Any],
        work: Callable[[], Output],
        is_moot: Callable[[], bool] | None = None,
    ) -> None:
        task = Task(partial(self._perform, call, request.op, work), is_moot or (lambda: call.answered))
        if not self._pools[lane].offer(call.envelope[0], task):
            select.select([self._bell], [], [], REFUSAL_PAUSE_SECONDS)
            raise RequestError("busy", "too many requests are waiting; slow down and try again")

    def _perform(self, call: Call, op: str, work: Callable[[], Output]) -> None:
        """Runs on a lane's thread."""
        outcome: Outcome
        try:
            outcome = work()
        except Exception as error:  # noqa: BLE001  (every request gets a reply)
            outcome = failures.report(op, error)
        self._finished.append((call, outcome))
        os.eventfd_write(self._bell, 1)

    def _send_finished(self) -> None:
        os.eventfd_read(self._bell)
        while self._finished:
            self._send(*self._finished.popleft())

    def _answer_overdue(self) -> float:
        """Returns the seconds until the next deadline."""
        while self._deadlines:
            call = self._deadlines[0]
            # Polling counts whole milliseconds, so the last one cannot be waited for.
            if not call.answered and (left := call.due - time.monotonic()) >= 0.001:
                return left
            assert call.budget
            self._send(heapq.heappop(self._deadlines), call.budget.best)
        return float("inf")

    def _send(self, call: Call, outcome: Outcome) -> None:
        if not call.answered:
            call.answered = True
            if isinstance(outcome, ContextReply):
                outcome.elapsed_ms = round((time.monotonic() - call.received) * 1000, 3)
            try:
                frame = reply_frame(outcome, call.id)
            except Exception as error:  # noqa: BLE001  (every request gets a reply)
                frame = reply_frame(failures.report("reply", error), call.id)
            self._socket.send_multipart(
                [*call.envelope, frame if len(frame) < LARGE_REPLY_BYTES else self._large(call, frame)]
            )

    def _large(self, call: Call, reply: bytes) -> zmq.Frame | bytes:
        if (frame := self._unread.admit(call.envelope[0], reply)) is not None:
            return frame
        return reply_frame(RequestError("busy", "too many replies are unread; read them and ask again"), call.id)
