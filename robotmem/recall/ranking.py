"""Orders candidates. A score is a weighted sum of named parts, so that it can be explained."""

import math
from dataclasses import dataclass
from datetime import datetime, time, timedelta

import numpy as np

from robotmem.recall.intent import Intent
from robotmem.recall.matching import Floats, Mask, Matches
from robotmem.recall.query import Query
from robotmem.recall.table import FACT, TURN, Entries
from robotmem.text.dates import Period
from robotmem.text.traits import Trait

DAY = 86_400.0

# Fitted by scripts/locomo.py on the first five conversations of LoCoMo.
FITTED = {
    "meaning": 4.14,
    "words": 1.4,
    "neighbours": 2.16,
    "answers": 2.15,
    "conversation": 3.14,
    "speaker": 2.27,
    "named_time": 4.73,
    "dated": 0.43,
    "dates_it": 1.52,
    "first_person": 0.34,
    "question": -0.57,
    "opening": 0.67,
}
# Set by judgement: that data has no history, no commands, no importance, and no reason to prefer the recent.
CHOSEN = {
    "tells_nothing": -0.25,
    "topic": 7.0,
    "taste": 2.0,
    "importance": 1.0,
    "formed": 0.15,
    "last_relevant": 0.25,
    "doubt": -2.0,
    "outdated": -3.0,
}
WEIGHTS = FITTED | CHOSEN
_WEIGHTS = np.array(list(WEIGHTS.values()), np.float32)

FORMED_HALF_LIFE = 180 * DAY
RELEVANT_HALF_LIFE = 30 * DAY
# People tell of a thing in the days after it, and plan it in the days before.
NAMED_TIME_FADE = 7 * DAY
VAGUE_DAYS = 40
# A fact of this importance, such as a diet or an allergy, bears on advice however it was worded.
WEIGHTY = 0.8
LASTING = 2.5


@dataclass(frozen=True)
class Situation:
    now: datetime
    """In the person's time zone."""
    about: Floats
    """For each candidate, how far its speaker is the one asked about."""
    topic_share: float
    """How much the conversation so far counts, against the utterance itself."""


def parts(query: Query, matches: Matches, situation: Situation) -> Floats:
    """One row for each of `WEIGHTS`, before weighting, and one column for each candidate."""
    entries, turns, now = matches.entries, matches.turns, situation.now.timestamp()
    dated = (entries["first_day"] > 0) | (turns["first_day"] > 0)
    outdated, idle = is_outdated(entries, now), tells_nothing(entries)
    fit = matches.fit * ~(idle | entries["recalls"])
    values = {
        "meaning": matches.meaning,
        "words": matches.near_words / max(matches.known, 1e-9) * math.sqrt(matches.rarity),
        "neighbours": matches.neighbour_meaning * ~idle,
        "answers": matches.previous_meaning * is_reply(matches),
        "conversation": _best_in_conversation(turns["conversation"], fit),
        "speaker": situation.about,
        "named_time": closeness(query.period, entries, situation.now) if query.period else 0,
        "dated": dated,
        "dates_it": dated if query.asks_when else 0,
        "first_person": has(turns, Trait.FIRST_PERSON),
        "question": is_question(turns),
        "tells_nothing": idle,
        "opening": matches.opening,
        "topic": matches.topic * situation.topic_share,
        "taste": taste(matches) if query.intent is Intent.ADVICE else 0,
        "importance": entries["importance"] - 0.5,
        "formed": np.exp2(-np.abs(now - entries["at"]) / FORMED_HALF_LIFE),
        "last_relevant": np.exp2(-np.abs(now - entries["renewed"]) / RELEVANT_HALF_LIFE),
        "doubt": 1 - turns["confidence"],
        "outdated": outdated * (-0.5 if query.earlier else 0.3 if query.past_tense else 1.0),
    }
    stacked = np.empty((len(WEIGHTS), len(entries)), np.float32)
    for place, name in enumerate(WEIGHTS):
        stacked[place] = values[name]
    return stacked


def score(unweighted: Floats) -> Floats:
    return _WEIGHTS @ unweighted


def explain(unweighted: Floats) -> dict[str, float]:
    """The weighted parts of one candidate's score, less those that are zero."""
    return {name: round(float(part), 3) for name, part in zip(WEIGHTS, _WEIGHTS * unweighted, strict=True) if part}


def has(entries: Entries, trait: Trait) -> Mask:
    return np.asarray(entries["traits"] & trait.value > 0)


def is_question(entries: Entries) -> Mask:
    return has(entries, Trait.QUESTION)


def is_reply(matches: Matches) -> Mask:
    """Whether it follows the other speaker's question, or a request such as "tell me a joke"."""
    asked = has(matches.previous, Trait.QUESTION | Trait.TELLS_NOTHING)
    return np.asarray(asked & (matches.previous["robots"] != matches.turns["robots"]))


def tells_nothing(entries: Entries) -> Mask:
    return np.asarray(has(entries, Trait.TELLS_NOTHING) & (entries["kind"] == TURN))


def taste(matches: Matches) -> Floats:
    """1 for what is worded as a like or dislike. More once learning has found it to be lasting, by its importance."""
    entries = matches.entries
    worded = has(matches.turns, Trait.PREFERENCE) | has(entries, Trait.PREFERENCE)
    lasting = (entries["kind"] == FACT) & (worded | (entries["importance"] >= WEIGHTY))
    return np.asarray(np.where(lasting, 1 + LASTING * entries["importance"], worded), np.float32)


def is_outdated(entries: Entries, now: float) -> Mask:
    return np.asarray(entries["outdated"] | (entries["expires"] <= now))


def span(period: Period, now: datetime) -> tuple[float, float]:
    start, end = (datetime.combine(day, time(), now.tzinfo) for day in (period.first, period.last + timedelta(days=1)))
    return start.timestamp(), end.timestamp()


def closeness(period: Period, entries: Entries, now: datetime) -> Floats:
    """1 for what was said or happened in the period, fading with the days outside it."""
    start, end = span(period, now)
    early, late = start - entries["at"], entries["at"] - end
    said = np.exp(-np.maximum(np.maximum(early, late), 0) / NAMED_TIME_FADE) * np.where(early > 0, 0.5, 1.0)
    return np.asarray(np.maximum(said, happened_in(period, entries)), np.float32)


def happened_in(period: Period, entries: Entries) -> Mask:
    first, last = entries["first_day"], entries["last_day"]
    return np.asarray(
        (last >= period.first.toordinal()) & (first <= period.last.toordinal()) & (last - first < VAGUE_DAYS)
    )


def _best_in_conversation(conversations: Entries, scores: Floats) -> Floats:
    best = np.zeros(conversations.max(initial=0) + 1, np.float32)
    np.maximum.at(best, conversations, scores)
    return np.where(conversations > 0, best[conversations], scores)
