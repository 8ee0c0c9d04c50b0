"""A daemon of one's own in a temporary folder, for demos and measurements. It leaves real memories alone."""

import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from robotmem.client import Client, DaemonUnavailable
from robotmem.errors import RobotmemError


@dataclass(frozen=True)
class ScratchDaemon:
    client: Client
    folder: Path
    pid: int

    def await_index(self, person: str, on_progress: Callable[[int], None] = lambda indexed: None) -> None:
        while (status := self.client.status(person=person)).pending.index and status.embedder != "failed":
            on_progress(status.indexed)
            time.sleep(0.05)


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return int(probe.getsockname()[1])


def daemon_is_ready(client: Client) -> bool:
    try:
        return client.status().ready
    except DaemonUnavailable:
        return False


@contextmanager
def running(arguments: list[str], log: Path, is_ready: Callable[[], bool]) -> Iterator[int]:
    """Runs a `robotmem` command for as long as the block lasts, and gives its process id."""
    with log.open("wb") as output:
        process = subprocess.Popen([sys.executable, "-m", "robotmem", *arguments], stdout=output, stderr=output)
    try:
        while not is_ready():
            if process.poll() is not None:
                raise RobotmemError(log.read_text().strip().removeprefix("robotmem: "))
            time.sleep(0.05)
        yield process.pid
    finally:
        process.terminate()
        process.wait()


@contextmanager
def scratch_daemon(llm: bool, config: Path | None = None) -> Iterator[ScratchDaemon]:
    with tempfile.TemporaryDirectory(prefix="robotmem-") as name, Client(f"ipc://{name}/socket") as client:
        folder = Path(name)
        arguments = ["serve", "--data-dir", str(folder / "data"), "--socket", client.address]
        arguments += ([] if llm else ["--no-llm"]) + (["--config", str(config)] if config else [])
        with running(arguments, folder / "daemon.log", lambda: daemon_is_ready(client)) as pid:
            yield ScratchDaemon(client, folder, pid)
