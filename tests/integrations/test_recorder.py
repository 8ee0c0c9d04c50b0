import asyncio
import signal
import time
from datetime import UTC, datetime

from robotmem import AsyncClient
from robotmem.integrations.recorder import Recorder, Spoken


def spoken(text, seconds_ago=0):
    return Spoken({"id": text, "role": "user", "text": text}, time.monotonic() - seconds_ago)


async def record(daemon, *turns, meanwhile=None):
    async with AsyncClient(daemon.socket) as client:
        recorder = Recorder(client)
        for person, turn in turns:
            recorder.record(person, turn)
        if meanwhile:
            await meanwhile()
        assert await recorder.close(60)


def test_a_held_turn_keeps_its_time(daemon, noor):
    before = datetime.now(UTC)
    asyncio.run(record(daemon, (noor.id, spoken("held", seconds_ago=30))))
    (turn,) = noor.memories("turn")
    assert turn.at < before


def test_a_refused_turn_blocks_nothing(daemon, noor):
    asyncio.run(record(daemon, ("a guest", spoken("refused")), (noor.id, spoken("kept"))))
    assert [turn.text for turn in noor.memories("turn")] == ["kept"]


def test_turns_keep_their_order_behind_a_slow_write(own_daemon):
    noor = own_daemon.person()

    async def wake_up():
        await asyncio.sleep(1.2)
        own_daemon.process.send_signal(signal.SIGCONT)

    own_daemon.process.send_signal(signal.SIGSTOP)
    asyncio.run(record(own_daemon, *((noor.id, spoken(text)) for text in "abc"), meanwhile=wake_up))
    assert [turn.text for turn in noor.memories("turn")] == ["c", "b", "a"]
