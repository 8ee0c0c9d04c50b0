import json
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from itertools import count
from threading import Event

import pytest

from robotmem.daemon.lanes import MOST_WAITING, MOST_WAITING_PER_CLIENT
from robotmem.daemon.unread import MOST_UNREAD_BYTES
from tests.daemon.wire import connected, exchange
from tests.faults.rig import RiggedDaemon

ids = count()


@pytest.fixture(scope="module")
def daemon():
    with RiggedDaemon() as running:
        yield running


def observe(person):
    return {"op": "observe", "person": person.id, "turns": [{"id": str(next(ids)), "role": "user", "text": "Hi"}]}


def outcome(reply):
    return "ok" if reply["ok"] else reply["error"]["code"]


def test_the_excess_of_many_floods_gets_busy_and_a_patient_client_still_gets_in(daemon, noor):
    with ExitStack() as stack:
        *flooders, patient = (stack.enter_context(connected(daemon)) for _ in range(21))
        with daemon.fault("flushes"):
            early = []
            for socket in flooders:
                for _ in range(40):
                    socket.send_json(observe(noor))
                socket.send(b"the end")
                early.append([])
                while (code := outcome(socket.recv_json())) != "bad_request":
                    early[-1].append(code)
            patient.send_json(observe(noor))
            patient.send(b"the end")
            assert outcome(patient.recv_json()) == "bad_request"
        queued = [40 - len(codes) for codes in early]
        assert {code for codes in early for code in codes} == {"busy"}
        assert max(queued) == MOST_WAITING_PER_CLIENT
        assert sum(queued) <= MOST_WAITING
        assert patient.recv_json()["stored"] == 1
        assert all(socket.recv_json()["ok"] for socket, n in zip(flooders, queued, strict=True) for _ in range(n))
    assert noor.status().eligible == sum(queued) + 1


def test_a_client_that_does_not_read_ties_up_only_so_much_memory(daemon, noor):
    noor.says(*["A long line. " * 2000] * 20)
    with connected(daemon, RCVHWM=1) as deaf:
        for _ in range(60):
            deaf.send_json({"op": "list", "person": noor.id, "kind": "turn"})
            noor.list(kind="turn")  # slowly enough that the queue of requests never fills
        frames = [deaf.recv() for _ in range(60)]
        assert MOST_UNREAD_BYTES < sum(map(len, frames)) < 2 * MOST_UNREAD_BYTES
        assert {outcome(json.loads(frame)) for frame in frames} == {"ok", "busy"}
        assert exchange(deaf, {"op": "list", "person": noor.id, "kind": "turn"})["ok"]
    noor.purge(scope="everything", confirm=True)


def test_eighteen_clients_are_served_beside_one_that_floods_and_one_that_never_reads(daemon, noor):
    noor.says("I keep my trombone in the attic")
    ask = {"op": "context", "person": noor.settled().id, "text": "Where do I keep my trombone?", "budget_ms": 60_000}
    done = Event()

    def flood():
        outcomes = Counter()
        with connected(daemon) as flooder, connected(daemon, RCVHWM=1) as deaf:
            while not done.is_set():
                for _ in range(200):
                    flooder.send_json(ask)
                    deaf.send_json(ask)
                outcomes.update(outcome(flooder.recv_json()) for _ in range(200))
        return outcomes

    def talk(_):
        with connected(daemon) as socket:
            return [(exchange(socket, ask), exchange(socket, observe(noor))) for _ in range(3)]

    with ThreadPoolExecutor(19) as pool:
        flooding = pool.submit(flood)
        try:
            replies = [pair for pairs in pool.map(talk, range(18)) for pair in pairs]
        finally:
            done.set()
    assert all("attic" in context["prompt"] and observed["stored"] for context, observed in replies)
    assert set(flooding.result()) == {"ok", "busy"}
