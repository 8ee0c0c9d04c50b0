import asyncio
import json
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
import zmq

from robotmem import AsyncClient, Client, DaemonUnavailable, RequestError
from tests.harness import texts


@pytest.fixture
def nowhere(tmp_path_factory):
    return f"ipc://{tmp_path_factory.mktemp('s')}/none"


def test_the_client_imports_no_ml_library():
    code = "import robotmem, sys, json; print(json.dumps(list(sys.modules)))"
    modules = json.loads(subprocess.run([sys.executable, "-c", code], capture_output=True, check=True).stdout)
    assert not {"numpy", "onnxruntime", "faiss", "llama_cpp", "tokenizers", "apsw"}.intersection(modules)


def test_with_no_daemon_speech_goes_on_and_a_write_says_so(nowhere):
    with Client(nowhere, timeout=0.2) as client:
        client.prefetch("noor", "hel")
        reply = client.context("noor", "Hello")
        assert (reply.verdict, reply.memories, reply.prompt, reply.degraded) == ("quiet", [], "", ["daemon"])
        with pytest.raises(DaemonUnavailable, match="robotmem serve"):
            client.observe(person="noor", turns=[])


def test_a_late_reply_is_not_taken_for_the_next_one(own_daemon):
    noor = own_daemon.person()
    noor.says("I hum when I cycle.")
    own_daemon.process.send_signal(signal.SIGSTOP)
    try:
        assert noor.context(text="When do I hum?").degraded == ["daemon"]
    finally:
        own_daemon.process.send_signal(signal.SIGCONT)
    assert noor.asks("Goodbye!").model_dump(include={"verdict", "degraded"}) == {"verdict": "quiet", "degraded": []}


def test_a_client_outlives_a_restart_and_replays_nothing(own_daemon):
    noor = own_daemon.person()
    own_daemon.kill()
    with pytest.raises(DaemonUnavailable):
        noor.says("Said into the void.")
    own_daemon.start()
    assert noor.memories("turn") == []


@pytest.mark.parametrize("fields", [{"text": "x" * 40_000}, {"text": "\ud800"}, {"text": "hi", "limit": 0}])
def test_context_does_not_raise_on_bad_input(noor, fields, caplog):
    assert noor.context(**fields).degraded == ["daemon"]
    assert "context.degraded" in caplog.text
    assert "xxx" not in caplog.text


def test_a_refusal_carries_its_code(daemon):
    with pytest.raises(RequestError) as refusal:
        daemon.client.remember(person="a stranger", text="Anything.")
    assert refusal.value.code == "no_consent"
    with pytest.raises(RequestError, match="timezone") as refusal:
        daemon.client.consent(person="a stranger", enabled=True, timezone="Mars/Olympus")
    assert refusal.value.code == "bad_request"


def test_threads_can_share_a_client(daemon):
    people = [daemon.person(f"Name{number}") for number in range(8)]
    with ThreadPoolExecutor(8) as threads:
        names = list(threads.map(lambda person: {person.status().name for _ in range(20)}, people))
    assert names == [{f"Name{number}"} for number in range(8)]


def test_fields_from_a_later_release_are_ignored(nowhere):
    with zmq.Context.instance().socket(zmq.ROUTER) as later, Client(nowhere) as client, ThreadPoolExecutor() as threads:
        later.bind(nowhere)
        call = threads.submit(client.forget, person="noor", ids=["1"])
        peer, frame = later.recv_multipart()
        reply = {"ok": True, "id": json.loads(frame)["id"], "erased": ["1"], "novelty": 1}
        later.send_multipart([peer, json.dumps(reply).encode()])
        assert call.result().erased == ["1"]


def test_the_async_client_does_the_same(noor, nowhere):
    async def talk():
        async with AsyncClient(noor.daemon.socket) as client, AsyncClient(nowhere) as lost:
            await client.observe(person=noor.id, turns=[{"id": "1", "role": "user", "text": "I hum when I cycle."}])
            await client.prefetch(noor.id, "when do i")
            return await asyncio.gather(
                *(each.context(noor.id, "When do I hum?", budget_ms=1500) for each in (client, lost))
            )

    found, missing = asyncio.run(talk())
    assert "cycle" in texts(found.memories)
    assert missing.degraded == ["daemon"]
