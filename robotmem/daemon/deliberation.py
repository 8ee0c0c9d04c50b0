"""The slow path: the LLM writes a query, and the judge reorders the candidates."""

import threading
import time
from collections import deque
from concurrent.futures import CancelledError, Future
from typing import Any, Protocol

from robotmem.daemon import failures
from robotmem.daemon.models import Models
from robotmem.daemon.pace import Pace
from robotmem.inference.jobs import Job, Priority, Result, WorkerError
from robotmem.recall import second_look
from robotmem.recall.embedding import Embedding
from robotmem.recall.finding import Found, Lead
from robotmem.recall.mind import Mind
from robotmem.recall.short_term import Answer, key_of
from robotmem.recall.table import Rows

# The judge adds more than the LLM's query does, so the query may not use up its time.
QUERY_SHARE_OF_TIME = 0.6
# Time to keep for writing the reply.
RESERVE_SECONDS = 0.01
REFLECTION_SECONDS = 20.0
MOST_REFLECTIONS_WAITING = 4


class Thought(Protocol):
    """A search or a recollection that is under way."""

    lead: Lead

    @property
    def lines(self) -> tuple[str, ...]: ...
    def find(self, lead: Lead) -> Found: ...
    def contenders(self, found: Found) -> Rows: ...


class Deliberation:
    def __init__(self, models: Models, pace: Pace) -> None:
        self._models, self._pace = models, pace
        self._changed = threading.Condition()
        self._waiting: deque[tuple[Mind, Answer]] = deque(maxlen=MOST_REFLECTIONS_WAITING)
        self._overtaken = False
        """Whether a fresher turn has come since the second look under way began."""
        self._reflecting: Future[Any] | None = None
        threading.Thread(target=self._reflect_forever, name="reflection", daemon=True).start()

    def deepen(
        self,
        mind: Mind,
        thought: Thought,
        found: Found,
        embedding: Embedding,
        deadline: float,
        priority: Priority = Priority.NOW,
    ) -> tuple[Found, list[str]]:
        """The candidates as far as they could be improved by the deadline, and the stages that were skipped."""
        skipped = []
        deadline -= RESERVE_SECONDS
        if second_look.needs_query(thought.lead):
            seconds = (deadline - time.monotonic()) * QUERY_SHARE_OF_TIME
            if (written := self._ask(second_look.query_job(thought.lines), priority, seconds)) is None:
                skipped.append("queries")
            else:
                found = thought.find(
                    second_look.with_query(thought.lead, written, embedding.vector(written, "queries"))
                )
        if len(places := thought.contenders(found)[: second_look.JUDGED]) > 1:
            with mind.store.reading() as db:
                job = second_look.judge_job(db, mind, thought.lead, thought.lines, found, places)
            if (logits := self._ask(job, priority, deadline - time.monotonic())) is None:
                skipped.append("judge")
            else:
                second_look.apply_judgement(found, places, logits)
        return found, skipped

    def reflect(self, mind: Mind, answer: Answer) -> None:
        """Takes a second look at an answer that has been sent. What that turns up serves the next turn."""
        if self._models.worker.state == "ready" and answer.recollection.worth_searching:
            with self._changed:
                self._waiting.append((mind, answer))
                self._changed.notify()
                self._overtaken = True
                if self._reflecting:
                    self._reflecting.cancel()

    def _reflect_forever(self) -> None:
        while True:
            try:
                self._reflect(*self._next())
            except Exception as error:  # noqa: BLE001  (it is only ever an extra)
                failures.report("reflection", error)

    def _next(self) -> tuple[Mind, Answer]:
        with self._changed:
            self._changed.wait_for(lambda: self._waiting)
            self._overtaken = False
            return self._waiting.pop()  # the freshest

    def _reflect(self, mind: Mind, answer: Answer) -> None:
        key, thought = key_of(answer.request), answer.recollection
        self._pace.give_way()
        if mind.store.closed or mind.short_term.conversation(key, answer.after.at) is not answer.after:
            return  # the conversation has moved on
        embedding = Embedding(mind, self._models.embedder)
        deadline = time.monotonic() + REFLECTION_SECONDS
        found, _ = self.deepen(mind, thought, thought.find(thought.lead), embedding, deadline, Priority.NEXT_TURN)
        self._pace.give_way()
        mind.short_term.remind(key, answer.after, thought.rows_to_offer(found))

    def _ask(self, job: Job[Result], priority: Priority, seconds: float) -> Result | None:
        with self._changed:
            stale = priority is Priority.NEXT_TURN and self._overtaken
            if seconds <= 0 or stale:
                return None
            future = self._models.worker.submit(job, priority)
            if priority is Priority.NEXT_TURN:
                self._reflecting = future
        try:
            return future.result(seconds)
        except (TimeoutError, WorkerError, CancelledError):
            future.cancel()
            return None
