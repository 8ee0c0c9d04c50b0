"""Reads an utterance in the light of the lines before it."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from datetime import datetime

import numpy as np

from robotmem.recall.conversation import Conversation, Said
from robotmem.recall.finding import Lead
from robotmem.recall.query import Intent, Query, continues
from robotmem.store.vectors import Vector
from robotmem.text.dates import find_period
from robotmem.text.terms import terms
from robotmem.text.traits import is_pleasantry

PER_LINE = 0.85
ROBOTS_SHARE = 0.6
# At this cosine with the lines before, an utterance plainly goes on with their topic.
SAME_TOPIC = 0.3
BORROWED_WEIGHT = 0.6
MOST_BORROWED = 8


def in_sequence(query: Query, state: Conversation, now: datetime) -> Query:
    """A short follow-up to a question about the past is one too, and so is the answer to "which time?"."""
    if state.occasions and not query.period:
        query = replace(query, period=find_period(query.spoken, now.date(), "past"))
    return replace(query, intent=Intent.RECALL) if state.intent is Intent.RECALL and continues(query) else query


def lead_from(
    query: Query,
    now: datetime,
    vector: Vector | None,
    window: Sequence[Said],
    vector_of: Callable[[Said], Vector | None],
) -> Lead:
    # A question that names its subject stands alone.
    alone = vector is None or (query.intent is Intent.RECALL and not query.refers_back)
    topic = None if alone else _topic(window, vector_of)
    share = 0.0 if topic is None or vector is None else _topic_share(query, float(vector @ topic))
    return Lead(query, now, vector, topic if share else None, share, _borrowed(window) if query.refers_back else {})


def _topic(window: Sequence[Said], vector_of: Callable[[Said], Vector | None]) -> Vector | None:
    weighted = [
        vector * np.float32(PER_LINE**age * (ROBOTS_SHARE if line.by_robot else 1))
        for age, line in enumerate(reversed(window))
        if (vector := vector_of(line)) is not None
    ]
    if not weighted:
        return None
    total: Vector = np.sum(weighted, axis=0)
    return total / np.float32(max(float(np.sqrt(total @ total)), 1e-9))


def _topic_share(query: Query, continuity: float) -> float:
    return 1.0 if query.refers_back else min(1.0, max(0.0, continuity / SAME_TOPIC))


def _borrowed(window: Sequence[Said]) -> dict[str, float]:
    """The terms of the last line with a subject in it, the person's before the robot's."""
    for line in sorted(window[-4:], key=lambda line: not line.by_robot)[::-1]:
        if not is_pleasantry(found := terms(line.text[-500:])):
            return dict.fromkeys(found[-MOST_BORROWED:], BORROWED_WEIGHT)
    return {}
