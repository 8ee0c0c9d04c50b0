"""A real Pipecat pipeline. Only the paid services at its ends are scripted: the recogniser, the LLM and the voice."""

import asyncio
from collections import deque
from copy import deepcopy
from uuid import uuid4

from pipecat.frames import frames
from pipecat.pipeline.pipeline import Pipeline
from pipecat.pipeline.worker import PipelineWorker
from pipecat.processors.aggregators.llm_context import LLMContext
from pipecat.processors.aggregators.llm_response_universal import LLMContextAggregatorPair, LLMUserAggregatorParams
from pipecat.processors.frame_processor import FrameProcessor
from pipecat.services.llm_service import LLMService
from pipecat.turns.user_turn_strategies import EagerUserTurnStrategies
from pipecat.workers.runner import WorkerRunner

from robotmem.integrations.pipecat import MemoryProcessor

PAUSE = "<pause>"


async def until(condition):
    async with asyncio.timeout(60):
        while not condition():
            await asyncio.sleep(0.005)


class ScriptedLLM(LLMService):
    """Each step is a reply, or a function from the messages to a tool's name and arguments."""

    def __init__(self):
        super().__init__()
        self.script = deque()
        self.prompts = []

    async def process_frame(self, frame, direction):
        await super().process_frame(frame, direction)
        if not isinstance(frame, frames.LLMContextFrame):
            await self.push_frame(frame, direction)
            return
        messages = deepcopy(frame.context.get_messages())
        self.prompts.append(messages)
        step = self.script.popleft()
        await self.push_frame(frames.LLMFullResponseStartFrame())
        if callable(step):
            name, arguments = step(messages)
            await self.run_function_calls([frames.FunctionCallFromLLM(name, uuid4().hex, arguments, frame.context)])
        else:
            await self.push_frame(frames.LLMTextFrame(step))
        await self.push_frame(frames.LLMFullResponseEndFrame())


class Voice(FrameProcessor):
    """Speaks word by word, and at a pause waits to be interrupted."""

    paused = False
    seconds_to_stop = 0

    async def process_frame(self, frame, direction):
        await super().process_frame(frame, direction)
        if isinstance(frame, frames.InterruptionFrame):
            await asyncio.sleep(self.seconds_to_stop)
        if not isinstance(frame, frames.LLMTextFrame):
            await self.push_frame(frame, direction)
            return
        for word in frame.text.split():
            if word == PAUSE:
                self.paused = True
                await asyncio.Event().wait()
            await self.push_frame(frames.TTSTextFrame(word, "word"))


class Stage:
    def __init__(self, socket, person, **settings):
        self.context = LLMContext([{"role": "system", "content": "You are Pip."}])
        self.aggregators = LLMContextAggregatorPair(
            self.context, user_params=LLMUserAggregatorParams(user_turn_strategies=EagerUserTurnStrategies())
        )
        self.memory = MemoryProcessor(self.aggregators, person, socket=socket, **{"budget_ms": 30_000} | settings)
        self.context.set_tools(self.memory.tools())
        self.llm, self.voice = ScriptedLLM(), Voice()
        user, assistant = self.aggregators
        self.worker = PipelineWorker(Pipeline([user, self.memory, self.llm, self.voice, assistant]), enable_rtvi=False)
        self.replies = []
        assistant.add_event_handler("on_assistant_turn_stopped", self._replied)

    def _replied(self, _, message):
        self.replies += [message.content] if message.content else []

    async def __aenter__(self):
        started = asyncio.Event()
        self.worker.add_event_handler("on_pipeline_started", lambda *_: started.set())
        runner = WorkerRunner(handle_sigint=False)
        await runner.add_workers(self.worker)
        self._running = asyncio.create_task(runner.run())
        await until(started.is_set)
        return self

    async def __aexit__(self, failure, *_):
        await (self.worker.cancel() if failure else self.worker.queue_frame(frames.EndFrame()))
        await asyncio.wait_for(self._running, 60)

    async def starts_speaking(self):
        started = asyncio.Event()
        self.aggregators.user().add_event_handler("on_user_turn_started", lambda *_: started.set())
        await self.worker.queue_frame(frames.ProposedUserStartedSpeakingFrame())
        await until(started.is_set)

    async def transcribes(self, text, frame=frames.TranscriptionFrame):
        await self.worker.queue_frame(frame(text, "microphone", ""))

    async def finishes(self, text):
        await self.transcribes(text)
        await self.worker.queue_frame(frames.ProposedUserStoppedSpeakingFrame())

    async def exchange(self, text, *steps):
        """The person speaks, and the robot answers in full."""
        self.llm.script += steps
        await self.starts_speaking()
        await self.finishes(text)
        await until(lambda: self.replies[-1:] == [steps[-1]])

    def blocks(self, messages=None):
        """The memory blocks in the LLM's latest prompt."""
        return [message["content"] for message in messages or self.llm.prompts[-1] if message["role"] == "developer"]
