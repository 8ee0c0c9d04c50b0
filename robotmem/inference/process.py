"""The daemon's end of one worker process, and the signals that the two exchange."""

import math
import os
import signal
import socket
import struct
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from enum import Enum, auto
from multiprocessing.connection import Connection

from robotmem.config import Settings

# By default llama.cpp's threads spin while they wait for each other, which stalls them all once one core is busy.
QUIET_THREADS = {"GOMP_SPINCOUNT": "1000", "OPENBLAS_NUM_THREADS": "1"}


class Signal(Enum):
    READY = auto()
    INTERRUPT = auto()
    INTERRUPTED = auto()
    FORGET = auto()


class WorkerLost(Exception):
    """The process is of no more use."""


class WorkerHung(WorkerLost):
    def __init__(self) -> None:
        super().__init__("the worker took too long")


class Process:
    """Must be started by a thread that outlives it: the kernel kills it when that thread ends."""

    def __init__(self, settings: Settings) -> None:
        ours, theirs = socket.socketpair()
        with ours, theirs:
            # A worker may hang halfway through a message, in either direction.
            limit = struct.pack("ll", *divmod(math.ceil(settings.llm.job_seconds * 1e6), 1_000_000))
            ours.setsockopt(socket.SOL_SOCKET, socket.SO_SNDTIMEO, limit)
            ours.setsockopt(socket.SOL_SOCKET, socket.SO_RCVTIMEO, limit)
            self._child = subprocess.Popen(
                [sys.executable, "-P", "-m", "robotmem.inference.worker", str(theirs.fileno())],
                pass_fds=[theirs.fileno()],
                # Native code may print a prompt as it fails, and a prompt holds what people said.
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,
                # Ctrl-C is for the daemon, which then stops the worker itself.
                process_group=0,
                env=QUIET_THREADS | dict(os.environ),
            )
            self.connection = Connection(ours.detach())

    def send(self, message: object) -> None:
        with self._watched():
            self.connection.send(message)

    def receive(self) -> object:
        with self._watched():
            return self.connection.recv()

    def close(self) -> None:
        self._child.kill()
        self._child.wait()
        self.connection.close()

    @contextmanager
    def _watched(self) -> Iterator[None]:
        try:
            yield
        except BlockingIOError:
            raise WorkerHung from None
        except (EOFError, OSError):
            code = self._child.wait()
            cause = signal.strsignal(-code) if code < 0 else f"exit status {code}"
            raise WorkerLost(f"the worker died ({cause})") from None
