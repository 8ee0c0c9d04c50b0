"""The worker process: loads the LLM and the judge, then runs one job at a time for its supervisor."""

import ctypes
import os
import resource
import signal
import sys
from collections.abc import Iterable, Iterator
from contextlib import suppress
from multiprocessing.connection import Connection
from pathlib import Path

from robotmem.config import Settings
from robotmem.errors import RobotmemError
from robotmem.inference.jobs import Choose, Generate, Rank, WorkerError
from robotmem.inference.process import Signal

NICENESS = 10
PR_SET_PDEATHSIG = 1


class _Interrupted(Exception):
    pass


class _Service:
    def __init__(self, connection: Connection, settings: Settings) -> None:
        from robotmem.inference.judge import Judge
        from robotmem.inference.llm import Llm

        self._connection = connection
        self._judge = Judge(settings)
        self._llm = Llm(settings, self._checkpoint)

    def serve_one(self) -> None:
        match self._connection.recv():
            case Signal.FORGET:
                self._llm.forget()
            case Signal.INTERRUPT:
                pass  # it crossed with the result of the job that it was meant for
            case job:
                self._connection.send(self._outcome(job))

    def _outcome(self, job: Generate | Choose | Rank) -> object:
        try:
            match job:
                case Generate():
                    return self._llm.generate(job)
                case Choose():
                    return self._llm.choose(job)
                case Rank():
                    return self._judge.score(job.query, self._interruptible(job.passages))
        except _Interrupted:
            return Signal.INTERRUPTED
        except WorkerError as error:
            return error
        except Exception as error:  # noqa: BLE001 (reported by its type alone: its message may quote the text)
            return WorkerError(f"the job raised {type(error).__name__}")

    def _checkpoint(self) -> None:
        """While a job runs, the supervisor sends nothing but INTERRUPT."""
        if self._connection.poll():
            raise _Interrupted

    def _interruptible(self, passages: Iterable[str]) -> Iterator[str]:
        for passage in passages:
            self._checkpoint()
            yield passage


def _step_back() -> None:
    """Yields the processor and memory to everything else, and never outlives the daemon."""
    ctypes.CDLL(None).prctl(PR_SET_PDEATHSIG, signal.SIGKILL)
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))  # a core dump would hold what people said
    os.nice(NICENESS)
    with suppress(OSError):  # /proc is read-only in some containers
        Path("/proc/self/oom_score_adj").write_text("1000")


def main() -> None:
    _step_back()
    connection = Connection(int(sys.argv[1]))
    try:
        service = _Service(connection, connection.recv())
    except ModuleNotFoundError as error:
        connection.send(f"{error.name} is not installed; install robotmem with its `llm` extra, or serve with --no-llm")
    except RobotmemError as error:
        connection.send(str(error))
    else:
        connection.send(Signal.READY)
        with suppress(EOFError):
            while True:
                service.serve_one()


if __name__ == "__main__":
    main()
