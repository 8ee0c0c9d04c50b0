"""Decides when learning runs: a live turn at once, and all else when nobody is speaking."""

import logging
import threading
from concurrent.futures import CancelledError, Future
from typing import Any

from robotmem.config import Settings
from robotmem.daemon import failures
from robotmem.daemon.background import Background
from robotmem.daemon.models import Models
from robotmem.daemon.pace import Pace
from robotmem.daemon.people import People, Person
from robotmem.inference.embedder import Embedder
from robotmem.inference.jobs import Priority, WorkerError, WorkerUnavailable
from robotmem.learn import consolidation, examination, refinement
from robotmem.learn.grammar.lexicon import lexicon
from robotmem.learn.prompts import Malformed
from robotmem.learn.sieve import Sieve, examples
from robotmem.protocol.learning import ConsolidateReply
from robotmem.store import audit, claims, jobs, records, vectors
from robotmem.store.database import Changes
from robotmem.store.jobs import Job, Task
from robotmem.store.records import Record
from robotmem.store.vectors import Vector

log = logging.getLogger(__name__)

# A larger batch is a backlog, which must not keep `observe` from replying.
MOST_LIVE_TURNS = 16
MOST_LIVE_CHARACTERS = 8_000
STEP = 16
WORKER_POLL_SECONDS = 30.0
LLM_TASKS: tuple[Task, ...] = ("answer", "type")


class Learning:
    def __init__(self, settings: Settings, people: People, pace: Pace, models: Models) -> None:
        self._settings, self._pace, self._models = settings.learn, pace, models
        self._consulting = threading.Lock()
        self._sieve: Sieve | None = None
        self._in_flight: dict[str, Future[Any]] = {}
        self.background = Background("learning", people, pace, self._idle_step)
        people.on_commit.append(self._follow)
        threading.Thread(target=lexicon, name="lexicon", daemon=True).start()

    def heard(self, person: Person, fresh: list[Record]) -> None:
        """Called once turns or an explicit memory are on disk, before the reply."""
        is_live = len(fresh) <= MOST_LIVE_TURNS and sum(len(one.text) for one in fresh) <= MOST_LIVE_CHARACTERS
        if fresh and is_live and person.profile.enabled:
            try:
                self._examine(person, [record.row for record in fresh])
            except failures.STORAGE_FAULTS as error:  # the turns are stored, and the backlog will come to them
                failures.report("learning", error)

    def conversation_ended(self, person: Person, conversation: str) -> None:
        with person.store.transaction(durable=False) as db:
            db.execute("UPDATE unconsolidated SET ended = 1 WHERE conversation = ?", (conversation,))
        self.background.wake(person.id)

    def finish(self, person: Person, now: float | None) -> ConsolidateReply:
        """Does all the work that can be done, without waiting for silence."""
        with person.store.reading() as db:
            start = audit.last_seq(db)
        examined = 0
        while person.profile.enabled:
            self._pace.give_way()
            examined += (count := self._examine(person))
            if not (count or self._refine(person) or self._consolidate(person, all_over=True)):
                break
        with person.store.transaction(durable=False) as db:
            consolidation.note_expired(db, now)
            return ConsolidateReply.model_validate({**audit.tally(db, after=start), "examined": examined})

    def pending(self, person: Person) -> int:
        if not person.profile.enabled:
            return 0
        with person.store.reading() as db:
            waiting = jobs.count(db, self._possible_tasks(), self._settings.attempts)
            return examination.count_unexamined(db) + waiting + consolidation.count_due(db)

    def failures(self, person: Person) -> int:
        with person.store.reading() as db:
            return jobs.count_failed(db)

    def _follow(self, person: Person, changes: Changes) -> None:
        if changes.erased and (future := self._in_flight.get(person.id)):
            future.cancel()
        self.background.wake(person.id, self._settings.idle_seconds)

    def _idle_step(self, person: Person) -> float | None:
        if not person.profile.enabled:
            return None
        if (wait := self._settings.idle_seconds - self._pace.silence) > 0:
            return wait
        with person.store.reading() as db:
            if self._models.embedder and vectors.awaiting(db, 1):  # being found matters more
                return max(self._settings.idle_seconds / 5, 0.05)
        all_over = self._pace.silence >= examination.SECONDS_IN_VIEW
        if self._examine(person) or self._refine(person) or self._consolidate(person, all_over):
            return 0.0
        with person.store.reading() as db:
            if self._models.worker.state in ("starting", "failed") and jobs.count(
                db, LLM_TASKS, self._settings.attempts
            ):
                return WORKER_POLL_SECONDS if self._models.ready else 1.0
            if consolidation.due(db, all_over=True):
                return examination.SECONDS_IN_VIEW - self._pace.silence
        return None

    def _examine(self, person: Person, rows: list[int] | None = None) -> int:
        """Reads the given rows, or else the next few of the backlog."""
        with person.store.transaction(durable=False) as db:
            waiting = examination.unexamined(db, STEP) if rows is None else list(records.by_rows(db, rows).values())
            for record in sorted(waiting, key=lambda record: (record.at, record.row)):
                examination.examine(db, record.row, self._settings.min_confidence)
        return len(waiting)

    def _consolidate(self, person: Person, all_over: bool) -> bool:
        with person.store.transaction(durable=False) as db:
            if (conversation := consolidation.due(db, all_over)) is not None:
                consolidation.consolidate(db, conversation)
        return conversation is not None

    def _possible_tasks(self) -> list[Task]:
        with_embedder: list[Task] = ["guess", "topic"] if self._models.embedder_state != "failed" else []
        return [*with_embedder, *(LLM_TASKS if self._models.worker.state in ("starting", "ready") else ())]

    def _refine(self, person: Person) -> bool:
        """Returns whether it made progress."""
        embedder = self._models.await_embedder()
        by_meaning = embedder and (self._sift(person, embedder) or self._sort_into_topics(person, embedder))
        return by_meaning or self._consult(person)

    def _sift(self, person: Person, embedder: Embedder) -> bool:
        def embed(clause: str) -> Vector:
            self._pace.give_way()
            return embedder.embed(clause)

        with person.store.reading() as db:
            waiting = jobs.waiting(db, ["guess"], self._settings.attempts, STEP)
            doubts = [refinement.doubtful_clauses(db, job) for job in waiting]
        if not waiting:
            return False
        self._sieve = self._sieve or Sieve(embed, examples("lasting"), examples("passing"))
        lasting = [set(filter(self._sieve.keeps, clauses)) for clauses in doubts]
        with person.store.transaction(durable=False) as db:
            for job, clauses in zip(waiting, lasting, strict=True):
                if person.profile.enabled:
                    refinement.keep_guesses(db, job, clauses)
        return True

    def _sort_into_topics(self, person: Person, embedder: Embedder) -> bool:
        with person.store.reading() as db:
            waiting = jobs.waiting(db, ["topic"], self._settings.attempts, STEP)
            texts = [claims.select(db, "WHERE row = ?", job.claim)[0].claim.text for job in waiting]
        topics = []
        for text in texts:
            self._pace.give_way()
            topics.append(refinement.topic_of(text.replace(person.profile.name or "\0", "I"), embedder))
        with person.store.transaction(durable=False) as db:
            for job, topic in zip(waiting, topics, strict=True):
                refinement.file_under(db, job, topic)
        return bool(waiting)

    def _consult(self, person: Person) -> bool:
        if self._models.worker.state not in ("starting", "ready"):
            return False
        with self._consulting:  # `consolidate` and idle time must not take the same job
            with person.store.reading() as db:
                job = next(iter(jobs.waiting(db, LLM_TASKS, self._settings.attempts, 1)), None)
                asked = job and refinement.consultation(db, job)
            try:
                if job:
                    self._carry_out(person, job, asked)
            except WorkerUnavailable:
                return False
            except CancelledError:  # something was erased; if the job is still there, it is asked again
                pass
            except (WorkerError, Malformed) as error:
                assert job
                log.warning("learning.job_failed: %s: %s", job.task, type(error).__name__)
                with person.store.transaction(durable=False) as db:
                    jobs.fail(db, job)
        return job is not None

    def _carry_out(self, person: Person, job: Job, asked: refinement.Consultation | None) -> None:
        output = None
        if asked:
            self._in_flight[person.id] = self._models.worker.submit(asked.request, Priority.BACKGROUND)
            try:
                output = self._in_flight[person.id].result()
            finally:
                del self._in_flight[person.id]
        with person.store.transaction(durable=False) as db:
            if person.profile.enabled and jobs.finish(db, job) and asked:
                asked.apply(db, output)
