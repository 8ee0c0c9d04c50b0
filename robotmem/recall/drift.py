"""Reads an utterance in the light of the lines before it."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from datetime import datetime

import numpy as np

from robotmem.learn.vocabulary import FAMILY, PETS
from robotmem.recall.conversation import Conversation, Said
from robotmem.recall.finding import Lead
from robotmem.recall.intent import Intent, may_be_name, pattern
from robotmem.recall.query import Query
from robotmem.store.vectors import Vector
from robotmem.text.dates import find_period
from robotmem.text.terms import terms, terms_of, words
from robotmem.text.traits import is_pleasantry

PER_LINE = 0.85
ROBOTS_SHARE = 0.6
# At this cosine with the lines before, an utterance plainly goes on with their topic.
SAME_TOPIC = 0.3
BORROWED_WEIGHT = 0.6
MOST_BORROWED = 8
LONGEST_LINE = 500

_SOMEONE = pattern("he|she|him|her|his|they|them|their")


def in_sequence(query: Query, state: Conversation, now: datetime) -> Query:
    """A short follow-up to a question about the past is one too, and so is the answer to "which time?"."""
    if state.occasions and not query.period:
        query = replace(query, period=find_period(query.spoken, now.date(), "past"))
    follows = query.continues or (query.refers_back and query.intent is Intent.QUESTION)
    return replace(query, intent=Intent.RECALL) if state.asked and follows else query


def lead_from(
    query: Query,
    now: datetime,
    vector: Vector | None,
    window: Sequence[Said],
    vector_of: Callable[[Said], Vector | None],
) -> Lead:
    borrowed: dict[str, float] = {}
    if query.refers_back:
        borrowed, window = _reach_back(query, window)
    elif query.intent is Intent.RECALL:  # a question that names its subject stands alone
        window = ()
    if vector is None or (topic := _topic(window, vector_of)) is None:
        return Lead(query, now, vector, borrowed=borrowed)
    share = 1.0 if query.refers_back else min(1.0, max(0.0, float(vector @ topic) / SAME_TOPIC))
    return Lead(query, now, vector, topic if share else None, share, borrowed)


def _reach_back(query: Query, window: Sequence[Said]) -> tuple[dict[str, float], Sequence[Said]]:
    """The terms that complete the query, and the lines that tell its topic. The person's lines come first."""
    latest_first = sorted(window, key=lambda line: not line.by_robot)[::-1]
    if _SOMEONE.search(query.spoken):
        for line in latest_first:
            if someone := _people(line.text):
                return dict.fromkeys(someone[-MOST_BORROWED:], 1.0), window if query.intent in (
                    Intent.TALK,
                    Intent.ADVICE,
                ) else [line]
    for line in latest_first:
        if not is_pleasantry(found := terms(line.text[-LONGEST_LINE:])):
            if query.continues and _people(query.spoken):  # "and Tom?" asks the same of someone else
                return {term: 1.0 for term in found[-MOST_BORROWED:] if term not in _people(line.text)}, ()
            return dict.fromkeys(found[-MOST_BORROWED:], BORROWED_WEIGHT), window
    return {}, window


def _people(text: str) -> list[str]:
    """The terms that may stand for a person or a pet."""
    tokens = (word.partition("'")[0] for word in words(text[-LONGEST_LINE:]))
    return [term for word in tokens for term in terms_of([word]) if may_be_name(word) or term in FAMILY or term in PETS]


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
