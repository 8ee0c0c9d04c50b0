"""Kills a busy daemon again and again, and holds it to all that it acknowledged."""

import random
import re
import subprocess
import threading
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from itertools import count, islice
from os import environ
from unittest.mock import patch

from robotmem import DaemonUnavailable
from robotmem.client import exchange
from robotmem.protocol.care import Check
from robotmem.store.files import store_path
from robotmem.store.schema import FORMAT_VERSION
from robotmem.sync.rounds import sync_once
from tests.faults import talk
from tests.harness import Person
from tests.store.filling import ask, write_old_store

OLD_LINES = [f"Old line {n}" for n in range(300)]
# Reaching the present format from the first takes more writes than this.
MIGRATION_WRITES = 40


class Trial:
    def __init__(self, daemon, hub, seed):
        self.daemon, self.account, self.dice = daemon, hub.account(), random.Random(seed)
        self.person, self.hub = Person(daemon, self.account.id), self.account.client()
        self.talk, self.numbers = talk.turns(seed), count()
        self.kept, self.erased = {}, {}
        """The word that marks each turn, by its id."""
        self.unsure_batches, self.unsure_erasures, self.purged = [], {}, []
        self.under_way, self.interrupted = set(), Counter()
        self.old = None
        self.killed = threading.Event()
        self.sync()

    def run(self, kills, on_kill=lambda done: None):
        for kill in range(kills):
            if kill % 5 == 4:
                self.kill_in_migration()
            else:
                self.kill_at_work(in_a_write=kill % 2)
            self.daemon.doom(writes=None)
            self.daemon.start()
            self.verify()
            on_kill(kill + 1)
        self.sync()
        self.verify()
        held = self.account.held()
        assert self.kept.keys() <= held.keys()
        assert not self.erased.keys() & held.keys()
        reports = self.daemon.client.send(Check(), timeout=600).stores
        assert {(report.condition, report.set_aside) for report in reports} == {("sound", False)}, reports
        assert "store.rebuilt" not in self.daemon.log.read_text()

    def kill_at_work(self, in_a_write):
        if in_a_write:
            self.daemon.doom(writes=self.dice.randrange(1, 3000))
        self.killed.clear()
        tasks = (self.write, self.erase, self.purge, self.consolidate, self.sync)
        with patch.object(exchange, "CONNECT_SECONDS", 0.3), ThreadPoolExecutor(len(tasks)) as pool:
            running = [pool.submit(self.repeat, task) for task in tasks]
            with suppress(subprocess.TimeoutExpired):
                self.daemon.process.wait(20 if in_a_write else self.dice.uniform(0.05, 1.5))
            self.killed.set()
            self.interrupted.update(self.under_way.copy())
            self.daemon.kill()
        for task in running:
            task.result()

    def kill_in_migration(self):
        self.daemon.stop()
        id = f"old-{next(self.numbers)}"
        path = store_path(self.daemon.data, id)
        write_old_store(path, id, OLD_LINES, version=1)
        self.daemon.doom(writes=self.dice.randrange(1, MIGRATION_WRITES))
        subprocess.run(self.daemon.arguments, env=environ | self.daemon.env, capture_output=True, timeout=300)
        assert ask(path, "PRAGMA user_version") in ([1], [FORMAT_VERSION])
        self.interrupted["migrate"] += ask(path, "PRAGMA user_version") == [1]
        self.old = Person(self.daemon, id)

    def repeat(self, task):
        while not self.killed.is_set():
            self.under_way.add(task.__name__)
            try:
                task()
            except DaemonUnavailable:
                self.killed.wait()
            finally:
                self.under_way.discard(task.__name__)
            time.sleep(self.dice.uniform(0, 0.05))

    def word(self):
        return f"zq{next(self.numbers)}x"

    def write(self):
        """Only the person speaks, so that forgetting one turn takes no other along."""
        batch = [turn | {"role": "user"} for turn in islice(self.talk, self.dice.choice([1, 1, 2, 8]))]
        words = {turn["id"]: self.word() for turn in batch}
        self.unsure_batches.append(words)
        self.person.observe(turns=[turn | {"text": f"{turn['text']} {words[turn['id']]}"} for turn in batch])
        self.kept |= self.unsure_batches.pop()

    def erase(self):
        if self.kept:
            id = self.dice.choice(list(self.kept))
            self.unsure_erasures[id] = self.kept.pop(id)
            self.person.forget(ids=[id])
            self.erased[id] = self.unsure_erasures.pop(id)

    def purge(self):
        visitor, word = self.daemon.person(id="visitor"), self.word()
        visitor.says(word)
        visitor.purge(scope="everything", confirm=True)
        self.purged.append(word)

    def consolidate(self):
        self.person.consolidate()

    def sync(self):
        sync_once(self.daemon.client, self.hub)

    def verify(self):
        present = self.turns()
        for batch in self.unsure_batches:
            assert len(batch.keys() & present.keys()) in (0, len(batch)), "part of a batch was stored"
            self.kept |= {id: word for id, word in batch.items() if id in present}
        for id, word in self.unsure_erasures.items():
            (self.kept if id in present else self.erased)[id] = word
        self.unsure_batches, self.unsure_erasures = [], {}
        assert present == self.kept, "an acknowledged turn was lost, or an erased one came back"
        assert not self.words_on_disk() & {*self.erased.values(), *self.purged}
        if self.old:
            assert sorted(memory.text for memory in self.old.memories("turn")) == sorted(OLD_LINES)
            self.old.purge(scope="everything", confirm=True)
            self.old = None

    def turns(self):
        found, cursor = {}, None
        while True:
            page = self.person.list(kind="turn", limit=1000, cursor=cursor)
            found |= {memory.id: memory.text.split()[-1] for memory in page.memories}
            if not (cursor := page.next):
                return found

    def words_on_disk(self):
        found = set()
        for file in (self.daemon.data / "people").iterdir():
            with suppress(FileNotFoundError):
                found |= {word.decode() for word in re.findall(rb"zq\d+x", file.read_bytes())}
        return found
