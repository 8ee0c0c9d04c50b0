"""The daemon's end of one worker process, and the signals that the two exchange."""

import os
import signal
import subprocess
import sys
from enum import Enum, auto
from multiprocessing import Pipe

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


class Process:
    """Must be started by a thread that outlives it: the kernel kills it when that thread ends."""

    def __init__(self, settings: Settings) -> None:
        self.connection, theirs = Pipe()
        with theirs:
            try:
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
            except OSError as error:
                raise WorkerLost(f"the worker could not be started: {error.strerror}") from None
        self.connection.send(settings)

    def send(self, message: object) -> None:
        try:
            self.connection.send(message)
        except OSError:
            raise self._death() from None

    def receive(self) -> object:
        try:
            return self.connection.recv()
        except (EOFError, OSError):
            raise self._death() from None

    def kill(self) -> None:
        self._child.kill()
        self._child.wait()
        self.connection.close()

    def _death(self) -> WorkerLost:
        code = self._child.wait()
        cause = signal.strsignal(-code) if code < 0 else f"exit status {code}"
        return WorkerLost(f"the worker died ({cause})")
