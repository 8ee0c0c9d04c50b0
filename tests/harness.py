"""Runs real servers for tests."""

import shutil
import subprocess
import sys
import tempfile
import time
from datetime import datetime, timedelta
from os import environ
from pathlib import Path
from uuid import uuid4
from zoneinfo import ZoneInfo

import httpx

from robotmem import Client
from robotmem.scratch import daemon_is_ready

ZONE = "Europe/Lisbon"
DAY_ZERO = datetime(2026, 6, 1, tzinfo=ZoneInfo(ZONE))  # a Monday
COMMAND = [sys.executable, "-m", "robotmem"]


def at(day=0, hour=9.0):
    return DAY_ZERO + timedelta(days=day, hours=hour)


def wait_until(condition, seconds=120):
    """The limit only keeps a broken test from hanging; it is no claim about speed."""
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "the condition never came true"
        time.sleep(0.02)
    return result


def run(*arguments, env=None, input=None):
    """Runs the `robotmem` command."""
    return subprocess.run(
        [*COMMAND, *map(str, arguments)],
        capture_output=True,
        text=True,
        timeout=300,
        env=environ | (env or {}),
        input=input,
        check=False,
    )


def texts(memories):
    return " | ".join(memory.text for memory in memories)


def is_healthy(http, url):
    try:
        return http.get(f"{url}/healthz").is_success
    except httpx.TransportError:
        return False


class Server:
    """A command that serves from a folder of its own. A subclass gives it `start` and `close`."""

    def __init__(self, env=None):
        # Not pytest's tmp_path, which is too long for a socket.
        self.home = Path(tempfile.mkdtemp(prefix="robotmem-"))
        self.log = self.home / "log"
        self.env = env or {}

    def spawn(self, arguments):
        with self.log.open("ab") as log:
            return subprocess.Popen(list(map(str, arguments)), stdout=log, stderr=log, env=environ | self.env)

    def await_ready(self, process, is_ready):
        def alive_and_ready():
            assert process.poll() is None, self.log.read_text()
            return is_ready()

        wait_until(alive_and_ready, 300)

    def files_holding(self, word):
        """The names of the files, the log included, whose bytes hold the word."""
        files = (path for path in self.home.rglob("*") if path.is_file())
        return [path.name for path in files if word.lower().encode() in path.read_bytes().lower()]

    def __enter__(self):
        try:
            return self.start()
        except BaseException:
            self.__exit__()
            raise

    def __exit__(self, *_):
        self.close()
        shutil.rmtree(self.home)


class Daemon(Server):
    """`robotmem serve`. `env` holds settings; `command` replaces the `robotmem` command."""

    def __init__(self, llm=False, env=None, command=COMMAND):
        super().__init__(env)
        self.data = self.home / "data"
        self.socket = f"ipc://{self.home}/socket"
        self.arguments = [*command, "serve", "--data-dir", str(self.data), "--socket", self.socket]
        self.arguments += [] if llm else ["--no-llm"]
        self.client = Client(self.socket)
        self.process = None

    def start(self):
        self.process = self.spawn(self.arguments)
        self.await_ready(self.process, lambda: daemon_is_ready(self.client))
        return self

    def stop(self):
        self.process.terminate()
        try:
            self.process.wait(30)
        finally:
            self.process.kill()

    def kill(self):
        self.process.kill()
        self.process.wait()

    def person(self, name="Noor", id=None):
        person = Person(self, id or f"{name}-{uuid4().hex[:8]}")
        self.client.consent(person=person.id, enabled=True, name=name, timezone=ZONE)
        return person

    def close(self):
        self.stop()
        self.client.close()


class Person:
    """Someone who talks to the robot, one conversation a day on each channel.

    Any operation can be called on them: `noor.forget(ids=...)`.
    """

    def __init__(self, daemon, id):
        self.daemon, self.id = daemon, id
        self.on(0)

    def __getattr__(self, op):
        return lambda **fields: getattr(self.daemon.client, op)(person=self.id, **fields)

    def on(self, day, hour=9.0):
        self.day, self.now = day, at(day, hour)
        return self

    def moment(self, channel="robot"):
        self.now += timedelta(seconds=15)
        return {"at": self.now, "conversation": f"{channel}/{self.day}", "channel": channel}

    def says(self, *lines, role="user", channel="robot", **fields):
        """Returns the ids of the turns."""
        turns = [{"id": uuid4().hex, "role": role, "text": line, **self.moment(channel), **fields} for line in lines]
        self.observe(turns=turns)
        return [turn["id"] for turn in turns]

    def hears(self, *lines, **fields):
        return self.says(*lines, role="assistant", **fields)

    def indexed(self):
        wait_until(lambda: not self.status().pending.index)
        return self

    def settled(self):
        self.consolidate(at=self.now)
        return self

    def asks(self, text, channel="robot", **fields):
        """The context for an utterance, with time enough that a busy machine changes nothing."""
        self.indexed()
        return self.context(text=text, **{"budget_ms": 30_000} | self.moment(channel) | fields)

    def turn(self, text, **fields):
        """Asks for context and then records the utterance, as a speech stack does."""
        reply = self.asks(text, **fields)
        self.says(text)
        return reply

    def memories(self, kind=None, status="active"):
        return self.list(kind=kind, status=status, at=self.now, limit=1000).memories
