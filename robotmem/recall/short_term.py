"""What is held for a person between turns and never written down."""

import threading
from collections import OrderedDict, deque
from collections.abc import Callable, Container
from dataclasses import dataclass
from datetime import datetime
from typing import TYPE_CHECKING, TypeVar

from robotmem.protocol.recall import Context, ContextReply
from robotmem.protocol.shapes import Turn
from robotmem.recall.conversation import Conversation
from robotmem.store.sources import CONVERSATION_GAP_SECONDS
from robotmem.store.vectors import Vector

if TYPE_CHECKING:
    from robotmem.recall.context import Recollection

MOST_CONVERSATIONS = 16
MOST_VECTORS = 64
MOST_RECALLS = 30

Key = tuple[str | None, str]
K = TypeVar("K")
V = TypeVar("V")

NEW = Conversation()


def key_of(request: Context | Turn) -> Key:
    return (request.conversation, "") if request.conversation else (None, request.channel)


@dataclass(frozen=True, repr=False)
class Answer:
    """A reply, and all that it assumed."""

    request: Context
    reply: ContextReply
    now: datetime
    version: int
    """Of the mind."""
    before: Conversation
    after: Conversation
    recollection: "Recollection"
    explain: Callable[[], list[dict[str, float]]]
    """The parts of each memory's score."""


class ShortTerm:
    def __init__(self) -> None:
        self.lock = threading.Lock()
        self.recalls: deque[Answer] = deque(maxlen=MOST_RECALLS)
        self.prepared: OrderedDict[Key, Answer] = OrderedDict()
        self.erasures = 0
        """Work that began before this rose may hold erased words, and must leave nothing here."""
        self._conversations: OrderedDict[Key, Conversation] = OrderedDict()
        self._vectors: OrderedDict[str, Vector] = OrderedDict()

    def conversation(self, key: Key, now: float) -> Conversation:
        state = self._conversations.get(key, NEW)
        return state if abs(now - state.at) < CONVERSATION_GAP_SECONDS else NEW

    def vector(self, text: str) -> Vector | None:
        return self._vectors.get(text)

    def keep_vector(self, text: str, vector: Vector, erasures: int) -> None:
        with self.lock:
            if erasures == self.erasures:
                _put(self._vectors, text, vector, MOST_VECTORS)

    def prepare(self, answer: Answer, erasures: int) -> None:
        with self.lock:
            if erasures == self.erasures:
                _put(self.prepared, key_of(answer.request), answer, MOST_CONVERSATIONS)

    def commit(self, answer: Answer, erasures: int) -> None:
        """Call once the reply has been sent."""
        key = key_of(answer.request)
        with self.lock:
            self.prepared.pop(key, None)
            if erasures == self.erasures:
                _put(self._conversations, key, answer.after, MOST_CONVERSATIONS)
                self.recalls.append(answer)

    def remind(self, key: Key, state: Conversation, rows: list[int]) -> None:
        """Adds to the working set, unless the conversation has moved on from `state`."""
        with self.lock:
            if self._conversations.get(key) is state:
                self._conversations[key] = state.reminded_of(rows)

    def end(self, conversation: str) -> None:
        with self.lock:
            self._conversations.pop((conversation, ""), None)

    def drop_words(self, erased: Container[int]) -> None:
        """Any of it may repeat what was just erased. Row numbers say nothing, so the working sets stay."""
        with self.lock:
            self.erasures += 1
            self.recalls.clear()
            self.prepared.clear()
            self._vectors.clear()
            for key, state in self._conversations.items():
                self._conversations[key] = state.without_words(erased)


def _put(latest: OrderedDict[K, V], key: K, value: V, most: int) -> None:
    latest[key] = value
    latest.move_to_end(key)
    if len(latest) > most:
        latest.popitem(last=False)
