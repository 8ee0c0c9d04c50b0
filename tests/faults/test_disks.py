import resource

import pytest

from tests.daemon.wire import refused
from tests.faults.disks import small_disk
from tests.harness import texts

LONG = "This does not fit. " * 1600


@pytest.fixture
def disk():
    with small_disk() as mounted:
        yield mounted


def with_a_past(daemon):
    noor = daemon.person()
    noor.says("I keep my trombone in the attic", *(f"Sentence number {n}" for n in range(50)))
    return noor.settled()


def recalls(person):
    reply = person.context(text="Where do I keep my trombone?", at=person.on(5).now, budget_ms=30_000)
    return "attic" in reply.prompt and "attic" in texts(person.search(query="brass instrument", limit=3).memories)


def cannot_write(person):
    """A log that has been written before has some room left in it."""
    with refused("storage"):
        for _ in range(200):
            person.says(LONG)
    return True


def test_on_a_full_disk_recall_and_forgetting_go_on_and_writing_resumes(disk):
    with disk.daemon() as daemon:
        noor, leaver = with_a_past(daemon), daemon.person()
        secrets = {word: noor.says(f"Remember the {word}") for word in ("zqone", "zqtwo", "zqthree")}
        leaver.says("I am zqleaving")
        disk.fill()
        assert cannot_write(noor)
        assert recalls(noor)
        assert "full" in " ".join(daemon.client.status().problems)
        with refused("storage"):
            daemon.person(id="newcomer")
        assert daemon.client.context("newcomer", "Hello", budget_ms=30_000).verdict == "off"
        for word, ids in secrets.items():
            noor.forget(ids=ids)
            assert not disk.holds(word)
            disk.fill()
        assert not leaver.consent(enabled=False).enabled
        disk.fill()
        leaver.purge(scope="everything", confirm=True)
        assert not disk.holds("zqleaving")
        disk.clear()
        noor.says("There is room again")
        assert noor.indexed().status().problems == []


@pytest.mark.parametrize("ending", ["stop", "kill"])
def test_a_daemon_that_starts_on_a_full_disk_recalls_and_forgets(disk, ending):
    with disk.daemon() as daemon:
        noor = with_a_past(daemon)
        secret = noor.says("Remember the zqsecret")
        getattr(daemon, ending)()
        for shared_index in disk.root.glob("people/*-shm"):
            shared_index.unlink()
        disk.fill()
        daemon.start()
        assert recalls(noor)
        assert cannot_write(noor)
        noor.forget(ids=secret)
        assert not disk.holds("zqsecret")
        disk.clear()
        noor.says("There is room again")
        assert recalls(noor.indexed())


@pytest.mark.parametrize("ending", ["stop", "kill"])
def test_a_daemon_that_starts_on_a_read_only_disk_recalls_and_claims_no_erasure(disk, ending):
    with disk.daemon() as daemon:
        noor = with_a_past(daemon)
        last = noor.says("The last thing I said")
        getattr(daemon, ending)()
        disk.remount("ro")
        daemon.start()
        assert recalls(noor)
        assert "read-only" in " ".join(noor.status().problems)
        assert cannot_write(noor)
        with refused("storage"):
            noor.forget(ids=last)
        with refused("storage"):
            noor.purge(scope="everything", confirm=True)
        assert noor.memories("turn")[0].id == last[0]
        disk.remount("rw")
        noor.says("A narwhal came by")
        assert "narwhal" in noor.search(query="narwhal").memories[0].text


def test_a_disk_that_starts_refusing_writes_loses_no_part_of_what_it_took(own_daemon):
    noor = with_a_past(own_daemon)
    before = noor.memories("turn")
    resource.prlimit(own_daemon.process.pid, resource.RLIMIT_FSIZE, (0, resource.RLIM_INFINITY))
    with refused("storage"):
        noor.says("One", "Two")
    assert "refused" in " ".join(noor.status().problems)
    assert recalls(noor)
    resource.prlimit(own_daemon.process.pid, resource.RLIMIT_FSIZE, (resource.RLIM_INFINITY,) * 2)
    assert noor.memories("turn") == before
    noor.says("Three")
    assert noor.indexed().status().indexed == len(before) + 1
    assert noor.status().problems == []
