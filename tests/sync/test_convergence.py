"""Three robots and a hub, driven at random. ROBOTMEM_TEST_SEEDS sets how many runs there are."""

import random
from datetime import UTC, datetime
from functools import reduce
from os import environ
from string import ascii_lowercase

import pytest

from robotmem.hub.ledger import open_ledger
from robotmem.protocol.standing import Standing
from robotmem.protocol.sync import SyncApply
from tests.hub.harness import Reader, turn
from tests.sync.harness import Replica, sync

STEPS = 300
WEIGHTS = {
    "say": 50,
    "text": 25,
    "remember": 10,
    "edit": 20,
    "mark": 10,
    "forget": 10,
    "backend_forgets": 5,
    "backend_retries": 5,
    "purge_memories": 2,
    "grant": 25,
    "withdraw": 2,
    "purge": 0.7,
    "exchange": 70,
    "lose_answer": 20,
    "deliver_late": 20,
    "back_up": 8,
    "restore_hub": 4,
    "restore_robot": 1,
    "restart": 1,
}


class World:
    """Makes the moves, and keeps account of what must be there at the end and what must not."""

    def __init__(self, hub, robots, seed):
        self.chance, self.hub, self.account = random.Random(seed), hub, hub.account()
        self.replicas = [Replica(robot, self.account) for robot in robots]
        self.wordings = {}
        self.must_stay, self.must_go = set(), set()
        self.erased_on = {replica: set() for replica in self.replicas}
        self.withdrawals = set()
        self.posted, self.in_flight, self.backups = [], [], {}
        sync(*self.replicas)
        self.back_up()

    def word(self):
        return "".join(self.chance.choices(ascii_lowercase, k=14))

    def robot(self):
        return self.chance.choice(self.replicas)

    def standing(self, replica=None):
        if replica:
            return replica.offer().offer.standing
        with open_ledger(self.hub.engine, self.account.id) as ledger:
            return ledger.standing

    def written(self, id, word, replica=None):
        """It must stay, unless a purge or withdrawal that its writer had not heard of may take it."""
        self.wordings[id] = [word]
        own, everyones = self.standing(replica), reduce(Standing.merged, map(self.standing, [None, *self.replicas]))
        if own.epoch == everyones.epoch and (not replica or self.withdrawals <= set(own.withdrawals)):
            self.must_stay.add(id)

    def erased(self, ids, replica=None):
        ids = self.wordings.keys() & set(ids)
        self.must_stay -= ids
        self.must_go |= ids
        if replica:
            self.erased_on[replica] |= ids

    def something_on(self, replica):
        return self.chance.choice(sorted(replica.kept()) or [None])

    def say(self):
        if (replica := self.robot()).status().consent:
            id, word = self.word(), self.word()
            replica.observe(turns=[{"id": id, "role": "user", "text": word}])
            self.written(id, word, replica)

    def text(self):
        new = turn(self.word(), self.word(), at=datetime.now(UTC).isoformat())
        if self.account.post(new).is_success:
            self.written(new["id"], new["text"])
            self.posted.append(new)

    def remember(self):
        if (replica := self.robot()).status().consent:
            word = self.word()
            self.written(replica.remember(text=word, key=word).memory.id, word, replica)

    def edit(self):
        if id := self.something_on(replica := self.robot()):
            self.wordings[id].append(self.word())
            replica.edit(memory=id, text=self.wordings[id][-1])

    def mark(self):
        if id := self.something_on(replica := self.robot()):
            replica.edit(memory=id, private=self.chance.random() < 0.6)

    def forget(self):
        if id := self.something_on(replica := self.robot()):
            self.erased(replica.forget(ids=[id]).erased, replica)

    def backend_forgets(self):
        if ids := sorted(self.wordings):
            id = self.chance.choice(ids)
            if self.account.forget(id).is_success and self.is_current(self.standing()):
                self.erased([id])
            else:
                self.must_stay.discard(id)

    def is_current(self, standing):
        return all(standing.merged(self.standing(replica)).epoch == standing.epoch for replica in self.replicas)

    def backend_retries(self):
        if self.posted:
            self.account.post(self.chance.choice(self.posted))

    def purge_memories(self):
        replica = self.robot()
        explicit = [id for id, memory in replica.kept().items() if memory.kind != "turn"]
        replica.purge(scope="memories", confirm=True)
        self.erased(explicit, replica)

    def switch(self, enabled):
        replica = self.chance.choice([None, *self.replicas])
        name = self.chance.choice(["Noor", "Nour", None])
        (replica or self.account).consent(enabled=enabled, name=name)
        return self.standing(replica)

    def grant(self):
        self.switch(True)

    def withdraw(self):
        self.withdrawals.add(self.switch(False).withdrawals[-1])

    def purge(self):
        if replica := self.chance.choice([None, *self.replicas]):
            replica.purge(scope="everything", confirm=True)
        else:
            self.account.delete()
        self.erased(self.wordings, replica)
        self.withdrawals.clear()
        # The hub knows a retry only by its id, and a restored hub may never have seen it.
        self.posted.clear()

    def lose_answer(self):
        page = (replica := self.robot()).offer()
        self.in_flight.append((replica, page, replica.hub.exchange(replica.id, page.offer)))

    def exchange(self):
        self.lose_answer()
        self.apply(*self.in_flight.pop())

    def deliver_late(self):
        """An old offer reaches the hub again, or an old answer reaches the robot."""
        if self.in_flight:
            replica, page, answer = self.chance.choice(self.in_flight)
            if self.chance.random() < 0.5:
                answer = replica.hub.exchange(replica.id, page.offer)
            self.apply(replica, page, answer)

    def apply(self, replica, page, answer):
        replica.daemon.client.send(SyncApply(person=replica.id, basis=page.basis, receipt=page.receipt, answer=answer))
        assert not self.erased_on[replica] & replica.kept().keys(), "something erased on this robot has returned"

    def back_up(self):
        self.backups = {None: self.hub.backup()} | {replica: replica.backup() for replica in self.replicas}

    def shares_all(self, replica):
        """No protocol can bring back the only copy, so nothing is restored while it holds one."""
        replica.sync()
        return replica.status().consent

    def restore_hub(self):
        if self.shares_all(self.robot()):
            self.hub.restore(self.backups[None])

    def restore_robot(self):
        if self.shares_all(replica := self.robot()):
            replica.restore(self.chance.choice([self.backups[replica], None]))
            self.erased_on[replica].clear()
            self.in_flight = [flight for flight in self.in_flight if flight[0] is not replica]
            if not replica.path.exists():
                replica.consent(enabled=True)

    def restart(self):
        process = self.chance.choice([self.hub, self.robot().daemon])
        process.kill()
        process.start()

    def settle(self):
        sync(*self.replicas)
        self.account.consent(True).raise_for_status()
        sync(*self.replicas * 2)


@pytest.mark.parametrize("seed", range(int(environ.get("ROBOTMEM_TEST_SEEDS", 3))))
def test_all_converge_and_lose_nothing_and_nothing_erased_returns(hub, robots, seed):
    world = World(hub, robots, seed)
    for move in world.chance.choices(list(WEIGHTS), list(WEIGHTS.values()), k=STEPS):
        getattr(world, move)()
    world.settle()

    held = world.account.held()
    marks = {mark.id: mark.private for page in Reader(world.account).pages() for mark in page.marks}
    for replica in world.replicas:
        kept = replica.kept()
        assert {id: (it.text, it.at) for id, it in kept.items()} == {id: (it.text, it.at) for id, it in held.items()}
        assert all(kept[id].private == marks[id] for id in kept.keys() & marks.keys())
        assert world.standing(replica) == world.standing()
    assert world.must_stay <= held.keys()
    assert not world.must_go & held.keys()

    homes = [hub.home, *(robot.home for robot in robots)]
    on_disk = b"".join(file.read_bytes() for home in homes for file in home.rglob("*") if file.is_file())
    found = {word for wordings in world.wordings.values() for word in wordings if word.encode() in on_disk}
    assert found == {source.text for source in held.values()}
