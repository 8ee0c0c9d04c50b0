"""Robots that sync with a hub."""

from contextlib import closing

import apsw

from robotmem.protocol.sync import SyncOffer
from robotmem.store.files import store_path
from robotmem.sync.rounds import sync_once
from tests.harness import Person


class Replica(Person):
    """One person's memory on one robot."""

    def __init__(self, daemon, account):
        super().__init__(daemon, account.id)
        self.hub = account.client()
        self.path = store_path(daemon.data, self.id)

    def sync(self):
        [tally] = sync_once(self.daemon.client, self.hub)
        return tally

    def offer(self):
        return self.daemon.client.send(SyncOffer(person=self.id))

    def kept(self):
        """The turns, and the explicit and edited memories, by id."""
        memories = self.memories("turn") + self.memories() + self.memories(status="superseded")
        return {memory.id: memory for memory in memories if memory.origin != "learned"}

    def words(self):
        return sorted(memory.text for memory in self.kept().values())

    def backup(self):
        with closing(apsw.Connection(str(self.path), flags=apsw.SQLITE_OPEN_READONLY)) as db:
            return db.serialize("main")

    def restore(self, backup):
        """None stands for the loss of the file."""
        self.daemon.kill()
        for file in self.path.parent.glob(f"{self.path.name}*"):
            file.unlink()
        if backup:
            self.path.write_bytes(backup)
        self.daemon.start()


def sync(*replicas):
    for replica in replicas:
        replica.sync()
