import json

import pytest
import zmq

from robotmem.daemon.routing import ROUTES
from robotmem.protocol import OPERATIONS
from tests.daemon.wire import connected, exchange

TURN = {"id": "1", "role": "user", "text": "Hello"}


def observe(*turns):
    return {"op": "observe", "person": "p", "turns": turns}


@pytest.mark.parametrize(
    ("kind", "options"), [(zmq.DEALER, {}), (zmq.REQ, {}), (zmq.REQ, {"REQ_RELAXED": 1, "REQ_CORRELATE": 1})]
)
def test_any_kind_of_client_gets_its_id_back(daemon, kind, options):
    with connected(daemon, kind, **options) as socket:
        for id in ("seven", 7, 0, ""):
            assert exchange(socket, {"op": "status", "id": id, "v": 1})["id"] == id
            assert exchange(socket, {"op": "nonsense", "id": id})["id"] == id
        assert "id" not in exchange(socket, {"op": "status"})


def test_a_dealer_gets_its_own_envelope_back(daemon):
    with connected(daemon) as socket:
        socket.send_multipart([b"route", b"", b'{"op": "status"}'])
        assert socket.recv_multipart()[:-1] == [b"route", b""]


def test_one_clients_writes_are_applied_in_order(daemon):
    with connected(daemon) as socket:
        socket.send_json({"op": "consent", "person": "in a hurry", "enabled": True})
        for revision in range(10):
            socket.send_json(observe(TURN | {"revision": revision}) | {"person": "in a hurry"})
        assert [socket.recv_json().get("stored") for _ in range(11)] == [None] + [1] * 10


BAD = {
    "empty": (b"", "bad_request", "JSON"),
    "not UTF-8": (b'{"op": "\xff"}', "bad_request", "UTF-8"),
    "half a surrogate": (b'{"op": "search", "person": "p", "query": "\\ud83d"}', "bad_request", "JSON"),
    "deeply nested": (b"[" * 100_000, "bad_request", "JSON"),
    "not a number": (b'{"op": "context", "person": "p", "text": "", "budget_ms": NaN}', "bad_request", "JSON"),
    "a list": ([], "bad_request", "object"),
    "no op": ({}, "bad_request", "op"),
    "unknown op": ({"op": "recal"}, "bad_request", "recal"),
    "unknown field": ({"op": "status", "persn": "p"}, "bad_request", "persn"),
    "unknown turn field": (observe(TURN | {"txt": ""}), "bad_request", "turns.0.txt"),
    "later version": ({"op": "status", "v": 2}, "bad_request", "v"),
    "no person": ({"op": "list"}, "bad_request", "person"),
    "long person": ({"op": "list", "person": "p" * 129}, "bad_request", "person"),
    "no budget": ({"op": "context", "person": "p", "text": "", "budget_ms": 0}, "bad_request", "budget_ms"),
    "consent in words": ({"op": "consent", "person": "p", "enabled": "no"}, "bad_request", "enabled"),
    "no such zone": ({"op": "consent", "person": "p", "enabled": True, "timezone": "Mars"}, "bad_request", "timezone"),
    "unconfirmed": ({"op": "purge", "person": "p", "scope": "everything"}, "bad_request", "confirm"),
    "own id": (observe(TURN | {"id": "m:1"}), "bad_request", "m:"),
    "no such day": (observe(TURN | {"at": "2026-02-30T09:00"}), "bad_request", "at"),
    "long text": (observe(TURN | {"text": "x" * 32_001}), "too_large", "text"),
    "long batch": (observe(*[TURN] * 501), "too_large", "turns"),
    "long request": (b" " * (5 << 20), "too_large", "limit"),
}


@pytest.mark.parametrize(("frame", "code", "naming"), BAD.values(), ids=BAD)
def test_a_bad_request_is_told_what_is_wrong(daemon, frame, code, naming):
    with connected(daemon, zmq.REQ) as socket:
        reply = exchange(socket, frame)
        assert (reply["ok"], reply["error"]["code"]) == (False, code)
        assert naming in reply["error"]["message"]
        assert exchange(socket, {"op": "status"})["ok"]


def test_a_request_at_every_limit_is_taken(daemon):
    person = daemon.person(id="é" * 128)
    turns = [TURN | {"id": str(n), "text": "é" * 32_000 if n == 0 else "Hello"} for n in range(500)]
    frame = json.dumps(observe(*turns) | {"person": person.id}).encode().ljust(1 << 20)
    with connected(daemon) as socket:
        assert exchange(socket, frame)["stored"] == 500
    person.purge(scope="everything", confirm=True)


def test_every_operation_has_a_handler():
    import robotmem.daemon.ops  # noqa: F401  (fills ROUTES)

    assert set(OPERATIONS) - set(ROUTES) == {"context", "prefetch"}
