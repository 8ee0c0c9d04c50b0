"""The jobs that need a model. Each is put to it outside any transaction, and the result is applied inside one."""

from collections.abc import Callable, Container
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import apsw
import numpy as np

from robotmem.inference.embedder import Embedder
from robotmem.inference.jobs import Job as ModelJob
from robotmem.learn import entities, examination, prompts
from robotmem.learn.grammar.words import written
from robotmem.learn.reading.answers import question_in
from robotmem.learn.reading.setting import Reading
from robotmem.learn.reading.topics import DESCRIPTIONS
from robotmem.learn.reading.turn import read_answer
from robotmem.store import claims, jobs, ledger, records
from robotmem.store.jobs import Job
from robotmem.store.profile import read_profile
from robotmem.store.records import Record
from robotmem.store.vectors import Vector
from robotmem.text.terms import STOP_WORDS, words

LEAST_TOPIC_SIMILARITY = 0.3


@dataclass(frozen=True)
class Consultation:
    request: ModelJob[Any]
    apply: Callable[[apsw.Connection, Any], None]
    """Raises `Malformed` for an output that is worth another try."""


def consultation(db: apsw.Connection, job: Job) -> Consultation | None:
    """None if there is nothing left to ask."""
    return _about_answer(db, job) if job.task == "answer" else _about_type(db, job)


def doubtful_clauses(db: apsw.Connection, job: Job) -> list[str]:
    return [guess.clause for guess in _read_again(db, job)[1].guesses]


def keep_guesses(db: apsw.Connection, job: Job, lasting: Container[str]) -> None:
    """The turn is read once more, since a turn that it leans on may have been erased meanwhile."""
    if jobs.finish(db, job) and lasting and not claims.select(db, "WHERE source = ? AND muted", job.source):
        turn, reading = _read_again(db, job)
        examination.keep(db, read_profile(db), turn, reading.claims_given(lasting))


def topic_of(text: str, embedder: Embedder) -> str | None:
    """For a memory that holds none of a topic's words."""
    similarities = _topic_vectors(embedder) @ embedder.embed(
        " ".join(word for word in words(text) if word not in STOP_WORDS)
    )
    return list(DESCRIPTIONS)[int(similarities.argmax())] if similarities.max() >= LEAST_TOPIC_SIMILARITY else None


def file_under(db: apsw.Connection, job: Job, topic: str | None) -> None:
    if jobs.finish(db, job) and topic:
        [held] = claims.select(db, "WHERE row = ?", job.claim)
        claims.recategorise(db, held, topic)
        ledger.settle(db, [held.memory])


def _read_again(db: apsw.Connection, job: Job) -> tuple[Record, Reading]:
    turn = records.by_rows(db, [job.source])[job.source]
    return turn, examination.reading_of(db, read_profile(db), turn, examination.turns_before(db, turn))


@lru_cache(1)
def _topic_vectors(embedder: Embedder) -> Vector:
    return np.stack([embedder.embed(description) for description in DESCRIPTIONS.values()])


def _about_answer(db: apsw.Connection, job: Job) -> Consultation | None:
    turn = records.by_rows(db, [job.source])[job.source]
    earlier = examination.turns_before(db, turn)
    asked = question_in(earlier[-1].text) if earlier and earlier[-1].role == "assistant" else None
    if not asked:
        return None
    question = written(asked)

    def apply(db: apsw.Connection, output: str) -> None:
        sentence = prompts.supported_sentence(output, question, turn.text)
        asking = records.find(db, earlier[-1].id)
        if sentence and asking and asking.text == earlier[-1].text:
            profile = read_profile(db)
            setting = examination.setting_of(db, profile, turn, [asking])
            examination.keep(db, profile, turn, read_answer(sentence, setting))

    return Consultation(prompts.whole_answer(f"{question}?", turn.text), apply)


def _about_type(db: apsw.Connection, job: Job) -> Consultation | None:
    [held] = claims.select(db, "WHERE row = ?", job.claim)
    if not (mention := entities.first_untyped(db, held.row)):
        return None

    def apply(db: apsw.Connection, shares: list[float]) -> None:
        entities.set_type(db, held.row, mention, prompts.likeliest_type(shares))
        if entities.first_untyped(db, held.row):
            jobs.add(db, "type", job.source, held.row)

    return Consultation(prompts.entity_type(mention.name, held.claim.text), apply)
