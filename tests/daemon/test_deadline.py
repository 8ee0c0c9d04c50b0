"""Each fault lasts until its test ends it, so a reply that waited for it would never come."""

import pytest

from robotmem.daemon.lanes import MOST_WAITING_PER_CLIENT
from tests.daemon.wire import connected, exchange
from tests.faults.rig import RiggedDaemon
from tests.harness import texts


@pytest.fixture(scope="module")
def daemon():
    with RiggedDaemon() as running:
        yield running


def context(daemon, person, **fields):
    with connected(daemon) as socket:
        return exchange(socket, {"op": "context", "person": person.id, "text": "Where is my trombone?"} | fields)


def test_a_write_is_acknowledged_only_once_flushed_and_holds_up_no_recall(daemon, noor):
    noor.says("I keep my trombone in the attic")
    noor.settled().asks("Hello")
    with connected(daemon) as writer:
        with daemon.fault("flushes") as met:
            writer.send_json({"op": "observe", "person": noor.id, "turns": [{"id": "1", "role": "user", "text": "Hi"}]})
            met()
            assert "attic" in context(daemon, noor, budget_ms=60_000)["prompt"]
            assert not writer.poll(100)
        assert writer.recv_json()["stored"] == 1


def test_a_disk_that_stalls_gets_a_degraded_answer(daemon, noor):
    noor.says("I keep my trombone in the attic")
    with daemon.fault("reads"):
        replies = [context(daemon, noor) for _ in range(5)]
    assert all(reply["ok"] and reply["degraded"] for reply in replies)
    assert "attic" in noor.asks("Where is my trombone?").prompt


def test_a_client_that_waits_for_each_reply_is_never_told_busy_by_a_stall(daemon, noor):
    noor.says("I keep my trombone in the attic")
    ops = ["context", "prefetch", "prefetch"] * 2 * MOST_WAITING_PER_CLIENT
    with connected(daemon) as socket, daemon.fault("reads"):
        replies = [exchange(socket, {"op": op, "person": noor.id, "text": "Where is my trombone?"}) for op in ops]
    assert all(reply["ok"] for reply in replies)


def test_a_hung_embedder_holds_up_neither_replies_nor_writes(daemon, noor):
    with daemon.fault("embedder") as met:
        noor.says("I keep my trombone in the attic")
        met()
        reply = context(daemon, noor, budget_ms=200)
        assert reply["ok"] and reply["degraded"]
        noor.says("And my skates in the shed")
        assert noor.status().pending.index >= 2
    assert "skates" in texts(noor.indexed().search(query="ice rink footwear", limit=1).memories)


def test_a_late_result_is_not_sent_after_the_answer(daemon, noor):
    noor.says("I keep my trombone in the attic")
    request = {"op": "context", "person": noor.id, "text": "Any brass instruments?"}
    with connected(daemon) as socket:
        with daemon.fault("embedder"):
            assert exchange(socket, request | {"id": 1})["id"] == 1
        assert exchange(socket, request | {"id": 2, "budget_ms": 60_000})["id"] == 2
