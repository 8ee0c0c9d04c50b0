import time
from datetime import UTC, datetime, timedelta
from uuid import uuid4

import pytest

from tests.faults.rig import RiggedDaemon
from tests.harness import wait_until

YEAR = 365 * 86400


def hear(person, text):
    """With no time of its own. Returns whether a time is that at which it was said."""
    start = datetime.now(UTC)
    person.observe(turns=[{"id": uuid4().hex, "role": "user", "text": text}])
    end = datetime.now(UTC)
    return lambda moment: start - timedelta(seconds=1) <= moment <= end + timedelta(seconds=1)


def said_at(person, text):
    return next(memory.at for memory in person.list(kind="turn").memories if memory.text == text)


@pytest.mark.parametrize("restart", [False, True], ids=["running", "restarted"])
def test_a_turn_heard_in_1970_gets_its_true_time_and_so_does_what_was_learned(restart):
    with RiggedDaemon(clock=-time.time()) as daemon:
        noor, text = daemon.person(), "I went to the aquarium yesterday"
        is_true = hear(noor, text)
        assert said_at(noor, text).year == 1970
        if restart:
            daemon.kill()
        daemon.set_clock(0)
        if restart:
            daemon.start()
        wait_until(lambda: is_true(said_at(noor, text)))
        noor.consolidate()
        yesterday = said_at(noor, text).date() - timedelta(days=1)
        assert {memory.happened for memory in noor.list(kind="episodic").memories} == {(yesterday, yesterday)}


def test_the_time_of_the_last_shutdown_is_not_believed_until_timesyncd_says_so():
    daemon = RiggedDaemon(clock=-3 * 3600)
    (daemon.rig / "timesync").mkdir()
    with daemon:
        noor = daemon.person()
        is_true = hear(noor, "Good morning")
        daemon.set_clock(0)
        (daemon.rig / "timesync" / "synchronized").touch()
        assert wait_until(lambda: is_true(said_at(noor, "Good morning")))


@pytest.mark.parametrize("jump", [10 * YEAR, -30 * YEAR], ids=["ahead", "back"])
def test_a_jump_of_years_breaks_no_deadline_and_expires_nothing_for_good(jump):
    with RiggedDaemon() as daemon:
        noor = daemon.person()
        hear(noor, "I have a piano exam next week")
        hear(noor, "I keep my trombone in the attic")
        noor.consolidate()
        before = noor.list().memories
        daemon.set_clock(jump)
        is_true = hear(noor, "Hello again")
        noor.consolidate()
        assert not noor.context(text="How are you?", budget_ms=30_000).degraded
        with daemon.fault("embedder"):
            assert noor.context(text="Where is my trombone?", budget_ms=2000).degraded not in ([], ["daemon"])
        daemon.set_clock(0)
        wait_until(lambda: is_true(said_at(noor, "Hello again")))
        noor.consolidate()
        assert {memory.id for memory in before} <= {memory.id for memory in noor.list().memories}
        assert "attic" in noor.context(text="Where do I keep my trombone?", budget_ms=30_000).prompt
