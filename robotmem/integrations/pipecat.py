"""Memory for a Pipecat pipeline. Needs the `pipecat` extra."""

import asyncio
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import takewhile
from typing import Any, cast
from uuid import uuid4

from pipecat.adapters.llm.schemas.function_schema import FunctionSchema
from pipecat.frames.frames import (
    EagerTranscriptionFrame,
    Frame,
    InterimTranscriptionFrame,
    LLMContextAssistantTurnFrame,
    LLMContextFrame,
    LLMContextUserTurnFrame,
    TranscriptionFrame,
)
from pipecat.processors.aggregators.llm_context import LLMContext, LLMContextMessage
from pipecat.processors.aggregators.llm_response_universal import LLMContextAggregatorPair
from pipecat.processors.frame_processor import FrameDirection, FrameProcessor
from pipecat.services.llm_service import FunctionCallParams

from robotmem.client import AsyncClient, Client
from robotmem.errors import RobotmemError
from robotmem.integrations.confirmation import is_plain_yes
from robotmem.integrations.recorder import Recorder, Spoken
from robotmem.integrations.tools import MemoryTools, tool_definitions
from robotmem.protocol.envelope import MAX_TEXT
from robotmem.protocol.shapes import Channel, Role

__all__ = ["MemoryProcessor"]

_HEADING = "[Long-term memory]\n"
_MAX_HELD = 200
_WRITE_SECONDS = 2.0


@dataclass
class _Speaker:
    person: str | None
    held: deque[Spoken] = field(default_factory=lambda: deque(maxlen=_MAX_HELD))
    """What they said and heard before it was known who they are."""


class MemoryProcessor(FrameProcessor):
    """Goes between the user aggregator and the LLM. It recalls before each reply, and records both sides.

    The aggregator keeps transcripts to itself, an interruption drops queued frames, and the last turns are committed
    behind the `EndFrame`. So all but the context is read from the aggregators' events, not from passing frames.
    """

    def __init__(
        self,
        aggregators: LLMContextAggregatorPair,
        person: str | None = None,
        *,
        socket: str | None = None,
        channel: Channel = "robot",
        conversation: str | None = None,
        others_present: bool = False,
        budget_ms: float = 50,
        max_tokens: int = 400,
        is_yes: Callable[[str], bool] = is_plain_yes,
    ) -> None:
        super().__init__()
        self._user, self._assistant = aggregators.user(), aggregators.assistant()
        self._client = AsyncClient(socket, _WRITE_SECONDS)
        self._tool_client = Client(socket)
        self._tools = MemoryTools(self._tool_client, is_yes=is_yes)
        self._recorder = Recorder(self._client)
        self._setting: dict[str, Any] = {"channel": channel, "conversation": conversation or uuid4().hex}
        self._limits = {"budget_ms": budget_ms, "max_tokens": max_tokens}
        self._others_present = others_present
        self._speaker = self._addressee = _Speaker(person)
        self._people: set[str] = set()
        self._changes = 0
        self._unanswered: str | None = None
        self._cut_short: tuple[_Speaker, str] | None = None
        """Whom a reply was for, and its id, if it was recorded before its end had been reported."""
        self._speculative_block = ""
        self._partial: str | None = None
        self._prefetching: asyncio.Task[None] | None = None
        self._audience_changed()
        self._user.add_event_handler("on_before_process_frame", self._on_transcript)
        self._user.add_event_handler("on_before_push_frame", self._on_user_turn)
        self._assistant.add_event_handler("on_before_push_frame", self._on_assistant_turn)

    def set_speaker(self, person: str | None) -> None:
        """Someone else speaks from now on; None if it is not known who. Turns that were being held are dropped."""
        if person is None or person != self._speaker.person:
            self._speaker = _Speaker(person)
            self._audience_changed()

    def identify(self, person: str) -> None:
        """The unknown speaker turns out to be this person, who gets the turns that were held."""
        if self._speaker.person is None:
            self._speaker.person = person
            while self._speaker.held:
                self._record(self._speaker, self._speaker.held.popleft())
            self._audience_changed()
        self.set_speaker(person)

    def set_others_present(self, present: bool) -> None:
        """Private memories are withheld in company."""
        if present != self._others_present:
            self._others_present = present
            self._audience_changed()

    def tools(self) -> list[FunctionSchema]:
        """The memory tools with their handlers, for `LLMContext.set_tools`."""
        return [
            FunctionSchema(
                tool["name"],
                tool["description"],
                tool["parameters"]["properties"],
                tool["parameters"]["required"],
                handler=self._call_tool,
            )
            for tool in (definition["function"] for definition in tool_definitions())
        ]

    async def process_frame(self, frame: Frame, direction: FrameDirection) -> None:
        await super().process_frame(frame, direction)
        if isinstance(frame, LLMContextFrame) and direction is FrameDirection.DOWNSTREAM:
            await self._recall(frame)
        await self.push_frame(frame, direction)

    async def cleanup(self) -> None:
        await super().cleanup()  # type: ignore[no-untyped-call]
        if self._prefetching:
            self._prefetching.cancel()
        if await self._recorder.close(_WRITE_SECONDS):
            with suppress(RobotmemError):  # the daemon also notices silence
                for person in self._people:
                    await self._client.end_conversation(person=person, conversation=self._setting["conversation"])
        await self._client.close()
        self._tool_client.close()

    async def _recall(self, frame: LLMContextFrame) -> None:
        self._cut_reply_short()
        self._addressee, changes, block = self._speaker, self._changes, ""
        if self._speaker.person is not None:
            reply = await self._client.context(
                self._speaker.person,
                _utterance(frame.context),
                turn=None if frame.speculation else self._unanswered,
                others_present=self._others_present,
                **self._setting,
                **self._limits,
            )
            block = reply.prompt if changes == self._changes else ""
        self._speculative_block = block if frame.speculation else ""
        _place_block(frame.context, block)

    def _audience_changed(self) -> None:
        self._tools.set_speaker(self._speaker.person, others_present=self._others_present)
        self._withdraw_block()

    def _withdraw_block(self) -> None:
        self._changes += 1
        self._speculative_block = ""
        _place_block(self._user.context, "")

    def _on_transcript(self, _: FrameProcessor, frame: Frame) -> None:
        if isinstance(frame, InterimTranscriptionFrame | EagerTranscriptionFrame | TranscriptionFrame):
            self._partial = f"{self._user.aggregation_string()} {frame.text.strip()}".strip()
            if self._prefetching is None or self._prefetching.done():
                self._prefetching = asyncio.create_task(self._prefetch())

    async def _prefetch(self) -> None:
        """One at a time, and only ever the latest."""
        while text := self._partial:
            self._partial = None
            await self._client.prefetch(self._speaker.person, text, **self._setting)

    def _on_user_turn(self, _: FrameProcessor, frame: Frame) -> None:
        if isinstance(frame, LLMContextUserTurnFrame) and not frame.speculation and _first_of_broadcast(frame):
            self._cut_reply_short()
            self._unanswered = self._said(self._speaker, "user", frame.text)
            self._tools.person_said(self._unanswered, frame.text)
            if self._speculative_block:  # no context frame follows a speculation that came true
                _place_block(self._user.context, self._speculative_block)

    def _on_assistant_turn(self, _: FrameProcessor, frame: Frame) -> None:
        if not (isinstance(frame, LLMContextAssistantTurnFrame) and _first_of_broadcast(frame)):
            return
        if self._cut_short:
            (addressee, id), self._cut_short = self._cut_short, None
            whole = {"id": id, "role": "assistant", "text": frame.text, "revision": 1, **self._setting}
            self._record(addressee, Spoken(whole))
        else:
            self._replied(frame.text)

    def _cut_reply_short(self) -> None:
        """An interruption has the whole pipeline to cross, so the next turn can overtake the end of the reply."""
        if not self._cut_short and (so_far := self._assistant.aggregation_string()):
            self._cut_short = self._addressee, self._replied(so_far)

    def _replied(self, text: str) -> str:
        """A reply belongs to whom it was made for, even if someone else has cut in since."""
        turn, self._unanswered = self._said(self._addressee, "assistant", text), None
        if self._addressee is self._speaker:
            self._tools.robot_said(turn)
        return turn

    def _said(self, speaker: _Speaker, role: Role, text: str) -> str:
        id = uuid4().hex
        self._record(speaker, Spoken({"id": id, "role": role, "text": text, **self._setting}))
        return id

    def _record(self, speaker: _Speaker, spoken: Spoken) -> None:
        if speaker.person is None:
            speaker.held.append(spoken)
        else:
            self._people.add(speaker.person)
            self._recorder.record(speaker.person, spoken)

    async def _call_tool(self, call: FunctionCallParams) -> None:
        # The request must be on disk before it can be erased with the rest, or be known for a secret.
        if call.function_name in ("confirm_forget", "remember") and not await self._recorder.flush(_WRITE_SECONDS):
            await call.result_callback({"ok": False, "error": "unavailable", "message": "It was not done. Say so."})
            return
        result = await asyncio.to_thread(self._tools.call, call.function_name, call.arguments)
        if result.get("forgotten") or result.get("corrected"):
            self._withdraw_block()
        await call.result_callback(result)


def _first_of_broadcast(frame: Frame) -> bool:
    """A broadcast pushes twin frames, one each way."""
    return frame.broadcast_sibling_id is None or frame.id < frame.broadcast_sibling_id


def _is_block(message: LLMContextMessage) -> bool:
    return _role(message) == "developer" and _text(message).startswith(_HEADING)


def _place_block(context: LLMContext, block: str) -> None:
    """Just before the utterance, so that the earlier messages stay in the provider's prompt cache."""
    messages = [message for message in context.get_messages() if not _is_block(message)]
    if block:
        messages.insert(
            len(messages) - len(_last_user_messages(messages)), {"role": "developer", "content": _HEADING + block}
        )
    context.set_messages(messages)


def _utterance(context: LLMContext) -> str:
    messages = [message for message in context.get_messages() if not _is_block(message)]
    return " ".join(map(_text, _last_user_messages(messages)))[-MAX_TEXT:]


def _last_user_messages(messages: list[LLMContextMessage]) -> list[LLMContextMessage]:
    return list(takewhile(lambda message: _role(message) == "user", reversed(messages)))[::-1]


def _role(message: LLMContextMessage) -> str | None:
    """None for a message in one provider's own format."""
    return message.get("role") if isinstance(message, dict) else None


def _text(message: LLMContextMessage) -> str:
    content = cast(dict[str, Any], message).get("content") or ""
    return content if isinstance(content, str) else " ".join(part.get("text", "") for part in content).strip()
