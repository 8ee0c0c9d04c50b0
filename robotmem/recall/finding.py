"""From an utterance to scored candidates: the part that `context` and `search` share."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime

import apsw
import numpy as np

from robotmem.protocol.shapes import Kind, Memory
from robotmem.recall import ranking
from robotmem.recall.intent import Intent
from robotmem.recall.matching import BREADTH, NO_ROWS, Cue, Floats, Mask, Matches, Term, among, match
from robotmem.recall.mind import Mind
from robotmem.recall.query import Query
from robotmem.recall.standing import Standing
from robotmem.recall.table import KINDS, TURN, Entries, Rows
from robotmem.store import keywords
from robotmem.store.sources import CONVERSATION_GAP_SECONDS
from robotmem.store.vectors import Vector
from robotmem.text.traits import Trait

MOST_SUGGESTED = 150


@dataclass(frozen=True, repr=False)
class Lead:
    """A query, with what the embedder and the conversation add to it."""

    query: Query
    now: datetime
    vector: Vector | None
    topic: Vector | None = None
    topic_share: float = 0.0
    borrowed: Mapping[str, float] = field(default_factory=dict)
    """Terms from earlier lines or from the LLM, with their weights."""
    suggested: Sequence[int] = ()
    conversation: str | None = None
    breadth: int = BREADTH


@dataclass
class Found:
    query: Query
    topic_share: float
    matches: Matches
    parts: Floats
    scores: Floats
    adjustments: dict[str, Floats] = field(default_factory=dict)

    def adjust(self, name: str, amounts: Floats) -> None:
        self.adjustments[name] = amounts
        self.scores = self.scores + amounts

    def stand_in(self, place: int, original: int) -> None:
        self.scores[place], self.parts[:, place] = self.scores[original], self.parts[:, original]
        for amounts in self.adjustments.values():
            amounts[place] = amounts[original]

    def part(self, name: str) -> Floats:
        return np.asarray(self.parts[list(ranking.WEIGHTS).index(name)])

    def scored(self, memory: Memory, place: int, explained: bool) -> Memory:
        memory.score = round(float(self.scores[place]), 3)
        if explained:
            memory.explain = self.explain(place)
        return memory

    def explain(self, place: int) -> dict[str, float]:
        adjusted = {
            name: round(float(amounts[place]), 3) for name, amounts in self.adjustments.items() if amounts[place]
        }
        return ranking.explain(self.parts[:, place]) | adjusted


def own_terms(db: apsw.Connection, query: Query, standing: Standing) -> list[Term]:
    """The rows that hold each term. A name is also found under its aliases, or by its sound if nobody has said it."""
    names = dict(query.names)
    found = []
    for term in query.terms:
        rows = keywords.places(db, term)
        alike = keywords.places_by_sound(db, sound) if (sound := names.get(term)) else NO_ROWS
        rows = rows if len(rows) else alike
        others = [meant[0] for phrase, meant in standing.aliases.get(term, ()) if phrase.issubset(query.terms)]
        if others := [other for other in others if other not in query.terms]:
            rows = np.unique(np.concatenate([rows, *(keywords.places(db, other) for other in others)]))
        if query.intent is Intent.RECALL and (core := standing.core_rows(term)):
            rows = np.union1d(rows, core)
        found.append(Term(rows, is_name=term in names, is_familiar=bool(len(alike))))
    return found


def find(mind: Mind, lead: Lead, terms: Sequence[Term], kinds: Sequence[Kind] | None = None) -> Found:
    """`terms` are from `own_terms`."""
    terms = [*terms, *_borrowed_terms(mind, lead)]
    with mind.lock:
        only = None if kinds is None else among(mind.table.entries["kind"], [KINDS.index(kind) for kind in kinds])
        suggested = np.concatenate([np.array(lead.suggested, np.int64), _worth_a_look(mind, lead)])
        matches = match(mind.table, mind.vectors, Cue(terms, lead.vector, lead.topic, suggested, lead.breadth), only)
        if lead.topic is not None:
            matches.topic[in_view(mind, lead, matches.turns)] = 0  # they are the topic, and would match themselves
        situation = ranking.Situation(lead.now, _asked_about(mind, lead.query, matches), lead.topic_share)
    parts = ranking.parts(lead.query, matches, situation)
    return Found(lead.query, lead.topic_share, matches, parts, ranking.score(parts))


def _borrowed_terms(mind: Mind, lead: Lead) -> list[Term]:
    if not (wanted := {term: weight for term, weight in lead.borrowed.items() if term not in lead.query.terms}):
        return []
    with mind.store.reading() as db:
        return [Term(rows, weight) for term, weight in wanted.items() if len(rows := keywords.places(db, term))]


def in_view(mind: Mind, lead: Lead, turns: Entries) -> Mask:
    """The turns that the dialogue model can still see for itself."""
    number = mind.table.conversations.get(lead.conversation) or -1
    return np.asarray(
        (turns["conversation"] == number) & (turns["at"] > lead.now.timestamp() - CONVERSATION_GAP_SECONDS)
    )


def _asked_about(mind: Mind, query: Query, matches: Matches) -> Floats:
    robots, speakers = matches.turns["robots"], matches.turns["speaker"]
    if not query.speakers:
        return np.asarray(robots == query.about_robot, np.float32)
    about = np.zeros(len(robots), np.float32)
    # Of two who are named, the first is the subject.
    for name, share in zip(query.speakers, (1.0, 0.5), strict=False):
        if name == mind.own_name:
            about[(speakers == 0) & ~robots] = share
        for number in mind.speaker_numbers([name]):
            about[speakers == number] = share
    return about


def _worth_a_look(mind: Mind, lead: Lead) -> Rows:
    """Rows that the kind of question points to, though they may share neither words nor meaning with it."""
    entries, query = mind.table.entries, lead.query
    if query.period:
        start, end = ranking.span(query.period, lead.now)
        fitting = ((entries["at"] >= start) & (entries["at"] < end)) | ranking.happened_in(query.period, entries)
    elif query.intent is Intent.ADVICE:
        fitting = (ranking.has(entries, Trait.PREFERENCE) & ~entries["robots"]) | (
            entries["importance"] >= ranking.WEIGHTY
        )
    elif query.is_open:
        latest = np.flatnonzero(entries["live"])[-MOST_SUGGESTED // 3 :]
        important = np.flatnonzero(entries["kind"] != TURN)
        return np.concatenate([latest, important[np.argsort(entries["importance"][important])[-MOST_SUGGESTED // 3 :]]])
    else:
        return NO_ROWS
    rows = np.flatnonzero(fitting)[-10 * MOST_SUGGESTED :]
    if len(rows) > MOST_SUGGESTED // 3 and mind.vectors and lead.vector is not None and query.terms:
        return rows[np.argsort(mind.vectors.similarity(rows, lead.vector[None])[0])[-MOST_SUGGESTED // 3 :]]
    return rows[-MOST_SUGGESTED:]
