import asyncio
import json
import signal

import pytest
import zmq
import zmq.asyncio

pytest.importorskip("pipecat", reason="needs the `pipecat` extra")

from pipecat.frames.frames import EagerTranscriptionFrame, InterimTranscriptionFrame

from tests.integrations.stage import PAUSE, Stage, until

pytestmark = pytest.mark.anyio


@pytest.fixture
def anyio_backend():
    return "asyncio"


@pytest.fixture
def known(noor):
    noor.says("My tortoise Biscuit escaped into the garden.", "I am building a catapult out of lolly sticks.")
    return noor.settled()


def transcript(person):
    """What was said in the pipeline, oldest first."""
    turns = reversed(person.list(kind="turn").memories)
    return [(turn.role, turn.text) for turn in turns if not turn.conversation.startswith("robot/")]


async def test_each_reply_has_one_fresh_block_and_both_sides_are_recorded(daemon, known):
    async with Stage(daemon.socket, known.id) as stage:
        await stage.exchange("Do you remember when my tortoise escaped?", "I do.")
        (block,) = stage.blocks()
        assert "Biscuit escaped" in block
        await stage.exchange("What did I tell you about my catapult?", "Plenty.")
        (block,) = stage.blocks()
        assert "lolly sticks" in block
        assert [message["role"] for message in stage.llm.prompts[-1]] == [
            "system",
            "user",
            "assistant",
            "developer",
            "user",
        ]
    assert transcript(known) == [
        ("user", "Do you remember when my tortoise escaped?"),
        ("assistant", "I do."),
        ("user", "What did I tell you about my catapult?"),
        ("assistant", "Plenty."),
    ]


async def test_interim_transcripts_are_prefetched_though_the_aggregator_swallows_them(daemon):
    address = f"ipc://{daemon.home}/listener"
    with zmq.asyncio.Context() as sockets, sockets.socket(zmq.ROUTER) as listener:
        listener.bind(address)
        async with Stage(address, "noor") as stage:
            await stage.starts_speaking()
            async with asyncio.timeout(60):
                while not await listener.poll(50):  # a prefetch does not wait for the connection
                    await stage.transcribes("my tortoise", InterimTranscriptionFrame)
            request = json.loads((await listener.recv_multipart())[-1])
    assert (request["op"], request["person"], request["text"]) == ("prefetch", "noor", "my tortoise")


quick_and_slow_voices = pytest.mark.parametrize("seconds_to_stop", [0, 0.3])


@quick_and_slow_voices
async def test_only_what_was_spoken_before_an_interruption_is_recorded(daemon, noor, seconds_to_stop):
    async with Stage(daemon.socket, noor.id) as stage:
        stage.voice.seconds_to_stop = seconds_to_stop
        stage.llm.script.append(f"Once there was {PAUSE} a dragon.")
        await stage.starts_speaking()
        await stage.finishes("Tell me a story.")
        await until(lambda: stage.voice.paused and stage.aggregators.assistant().aggregation_string().endswith("was"))
        await stage.exchange("Not that one.", "All right.")
    assert [text for _, text in transcript(noor)] == [
        "Tell me a story.",
        "Once there was",
        "Not that one.",
        "All right.",
    ]


async def test_the_last_words_before_hanging_up_are_recorded(daemon, noor):
    async with Stage(daemon.socket, noor.id) as stage:
        await stage.starts_speaking()
        await stage.transcribes("I have to go now.")
    assert transcript(noor) == [("user", "I have to go now.")]


async def test_a_cancelled_pipeline_records_what_was_spoken(daemon, noor):
    async with Stage(daemon.socket, noor.id) as stage:
        stage.llm.script.append(f"Once there was {PAUSE} a dragon.")
        await stage.starts_speaking()
        await stage.finishes("Tell me a story.")
        await until(lambda: stage.aggregators.assistant().aggregation_string().endswith("was"))
        await stage.worker.cancel()
    assert transcript(noor) == [("user", "Tell me a story."), ("assistant", "Once there was")]


async def test_a_speculation_recalls_and_is_never_recorded(daemon, known):
    async with Stage(daemon.socket, known.id) as stage:
        stage.llm.script += ["Guessed.", "Answered."]
        await stage.starts_speaking()
        await stage.transcribes("Remember my tortoise?", EagerTranscriptionFrame)
        await until(lambda: stage.llm.prompts)
        assert "Biscuit" in stage.blocks()[0]
        assert not stage.blocks(stage.context.get_messages())
        await stage.finishes("Remember my tortoise costume?")
        await until(lambda: stage.replies)
    assert transcript(known) == [("user", "Remember my tortoise costume?"), ("assistant", "Answered.")]


async def test_a_speculation_that_comes_true_is_recorded_once(daemon, known):
    async with Stage(daemon.socket, known.id) as stage:
        stage.llm.script.append("Guessed.")
        await stage.starts_speaking()
        await stage.transcribes("Remember my tortoise?", EagerTranscriptionFrame)
        await until(lambda: stage.llm.prompts)
        await stage.finishes("Remember my tortoise?")
        await until(lambda: stage.replies)
        assert stage.blocks(stage.context.get_messages()) == stage.blocks()
    assert transcript(known) == [("user", "Remember my tortoise?"), ("assistant", "Guessed.")]


async def test_turns_are_held_until_the_speaker_is_known_and_a_guests_are_dropped(daemon, noor):
    async with Stage(daemon.socket, None) as stage:
        await stage.exchange("I only came to read the meter.", "Come in.")
        stage.memory.set_speaker(None)
        await stage.exchange("Guess who is home?", "Who is it?")
        assert not stage.blocks()
        assert not transcript(noor)
        stage.memory.identify(noor.id)
        await stage.exchange("It's me.", "Welcome back.")
    assert [text for _, text in transcript(noor)] == ["Guess who is home?", "Who is it?", "It's me.", "Welcome back."]


@quick_and_slow_voices
async def test_a_reply_cut_short_by_someone_else_stays_with_whom_it_was_for(daemon, known, seconds_to_stop):
    omar = daemon.person("Omar")
    async with Stage(daemon.socket, known.id) as stage:
        stage.voice.seconds_to_stop = seconds_to_stop
        stage.llm.script.append(f"Biscuit ran {PAUSE} away.")
        await stage.starts_speaking()
        await stage.finishes("Remember my tortoise?")
        await until(lambda: stage.aggregators.assistant().aggregation_string().endswith("ran"))
        stage.memory.set_speaker(omar.id)
        assert not stage.blocks(stage.context.get_messages())
        await stage.exchange("My turn now.", "Hello.")
    assert transcript(known)[-1] == ("assistant", "Biscuit ran")
    assert transcript(omar) == [("user", "My turn now."), ("assistant", "Hello.")]


async def test_private_memories_leave_the_context_when_company_arrives(daemon, known):
    known.edit(memory=known.search(query="Biscuit", kinds=["turn"]).memories[0].id, private=True)
    async with Stage(daemon.socket, known.id) as stage:
        await stage.exchange("Remember my tortoise?", "Yes.")
        assert "Biscuit" in stage.blocks()[0]
        stage.memory.set_others_present(True)
        assert "Biscuit" not in str(stage.context.get_messages())
        await stage.exchange("Remember my tortoise?", "Later.")
        assert "Biscuit" not in str(stage.llm.prompts[-1])


async def test_speech_goes_on_while_the_daemon_hangs_and_no_turn_is_lost(own_daemon):
    noor = own_daemon.person()
    async with Stage(own_daemon.socket, noor.id, budget_ms=50) as stage:
        own_daemon.process.send_signal(signal.SIGSTOP)
        try:
            await stage.exchange("Are you there?", "Yes.")
            assert not stage.blocks()
        finally:
            own_daemon.kill()
        await stage.exchange("And now?", "Still here.")
        await asyncio.to_thread(own_daemon.start)
        await until(lambda: len(transcript(noor)) == 4)
    assert [text for _, text in transcript(noor)] == ["Are you there?", "Yes.", "And now?", "Still here."]


async def test_forgetting_by_voice(daemon, known):
    def result(messages):
        return json.loads(messages[-1]["content"])

    def propose(messages):
        return "forget_memory", {"ids": [m["id"] for m in result(messages)["memories"] if "Biscuit" in m["text"]]}

    def confirm(_):
        return "confirm_forget", {}

    async with Stage(daemon.socket, known.id) as stage:
        await stage.exchange(
            "Forget that Biscuit got out.",
            lambda _: ("search_memory", {"query": "Biscuit the tortoise"}),
            propose,
            confirm,
            "Shall I forget about Biscuit?",
        )
        assert result(stage.llm.prompts[-1])["error"] == "not_confirmed"
        await stage.exchange("Yes please.", confirm, "Done.")
        assert result(stage.llm.prompts[-1])["forgotten"]
        assert not stage.blocks()
    kept = " ".join(memory.text for memory in known.memories("turn") + known.memories())
    assert "Biscuit" not in kept
    assert "catapult" in kept
