"""The short forms of what `benchmark.py` measures."""

import time

from robotmem.daemon.people import SPARE_SEATS
from robotmem.store.files import store_path
from tests.faults import watch
from tests.faults.soak import converse
from tests.harness import Daemon, texts, wait_until

ACTIVE = 2
SETTINGS = {"ROBOTMEM_ACTIVE_PEOPLE": str(ACTIVE), "ROBOTMEM_LEARN__IDLE_SECONDS": "0"}


def test_only_those_who_spoke_last_are_held_and_the_others_come_back_whole():
    with Daemon(env=SETTINGS) as daemon:
        people = [daemon.person() for _ in range(12)]
        for n, person in enumerate(people):
            person.says(f"My locker is number {n}")
            person.asks("Hello")
        for person in people[:-ACTIVE]:
            person.status()
        wait_until(lambda: len(watch.open_stores(daemon.process.pid)) <= ACTIVE + SPARE_SEATS)
        speakers = {store_path(daemon.data, person.id).name for person in people[-ACTIVE:]}
        assert speakers <= watch.open_stores(daemon.process.pid)
        for n, person in enumerate(people):
            assert f"number {n}" in texts(person.search(query="locker").memories)


def test_talk_leaks_no_files_and_silence_writes_nothing():
    with Daemon(env=SETTINGS) as daemon:
        noor, pid = daemon.person(), daemon.process.pid
        talk = converse(noor)
        counts = []
        for _ in range(2):
            for _ in range(30):
                next(talk)
            counts.append(len(watch.open_files(pid)))
        # A second or third reader may be opened late.
        assert counts[1] <= counts[0] + 6
        noor.settled().indexed()

        def stamps():
            return {file: file.stat().st_mtime_ns for file in daemon.data.rglob("*") if "-shm" not in file.name}

        before = stamps()
        noor.asks("What did I make at the park?")
        noor.search(query="kite")
        time.sleep(3)
        assert stamps() == before
