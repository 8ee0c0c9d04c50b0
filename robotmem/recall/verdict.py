"""Decides whether to speak at all. Scores only compare candidates, so silence needs evidence on an absolute scale."""

import math
import re
from dataclasses import dataclass, field

import numpy as np

from robotmem.protocol.shapes import Verdict
from robotmem.recall import ranking
from robotmem.recall.finding import Found, is_open
from robotmem.recall.matching import NO_ROWS, Floats, Mask
from robotmem.recall.query import Intent
from robotmem.recall.table import TURN, Rows

# The evidence that a memory needs, on the scale of a cosine, at the default eagerness.
FLOORS = {
    "answer": 0.48,  # to a question about the person's past
    "general_answer": 0.75,  # to a question that may not be about them at all
    "turn": 0.50,  # unasked; most turns are passing talk, and some will match anything
    "learned": 0.50,
    "kept": 0.27,  # unasked, but somebody chose to keep it
    "taste": 0.21,  # a like or dislike, when advice is wanted
}
# Eagerness 0 raises every floor by this share and 1 lowers it.
EAGERNESS_SWING = 0.4
# The best of many chance matches is better than the best of few, so floors rise by this share.
PER_DOUBLING = 0.025
USUAL_COUNT = 500
STRANGE_NAME_PENALTY = 0.15
# Once one memory has cleared its floor, others may join it if they are this near.
COMPANION_SHARE = 0.75
ANSWER_COMPANION_SHARE = 0.55
COMPANION_SCORE_GAP = 4.0
SAME_OCCASION_SECONDS = 12 * 3600

_FIRST = re.compile(r"\b(?:first|earliest|oldest)\b")
_LAST = re.compile(r"\b(?:last|latest|most recent) (?:one|time)\b")


@dataclass
class Choice:
    verdict: Verdict
    places: Rows = field(default_factory=lambda: NO_ROWS)
    """Candidates, best first."""
    asked: bool = False
    occasions: Rows = field(default_factory=lambda: NO_ROWS)

    def verdict_with(self, offered: int) -> Verdict:
        """Once it is known how many memories the reply holds, lingering ones included."""
        if not offered:
            return "unknown" if self.asked else "quiet"
        return "ambiguous" if self.verdict == "ambiguous" else "recalled"


@dataclass(frozen=True)
class Limits:
    """Which candidates may be offered, and on what evidence."""

    asked: Mask
    unasked: Mask
    eagerness: float
    count: int
    """Of memories in the store."""

    def floor(self, name: str) -> float:
        return FLOORS[name] * (1 + EAGERNESS_SWING * (1 - 2 * self.eagerness))


def decide(found: Found, limits: Limits, occasions: tuple[int, ...]) -> Choice:
    intent = found.query.intent
    if occasions and (choice := _narrow(found, limits, occasions)):
        return choice
    if intent is Intent.CHATTER:
        return Choice("quiet")
    if intent is Intent.RECALL:
        return _answer(found, limits, "answer") or Choice("unknown", asked=True)
    floor = "answer" if found.matches.familiar_name else "general_answer"
    if intent is Intent.QUESTION and (choice := _answer(found, limits, floor)):
        return choice
    return _volunteer(found, limits)


def in_order(found: Found, among: Mask) -> Rows:
    places = np.flatnonzero(among)
    return places[np.argsort(-found.scores[places], kind="stable")]


def _support(found: Found) -> Floats:
    """How well each candidate answers the question. A reply is read with the question before it."""
    matches = found.matches
    replies = ranking.is_question(matches.previous) & (matches.previous["robots"] != matches.turns["robots"])
    meaning = np.maximum(_meaning(found), 0.8 * matches.previous_meaning * replies)
    support = meaning + 0.5 * np.where(replies, matches.near_words, matches.own_words) + 0.3 * found.part("named_time")
    return np.asarray(support - STRANGE_NAME_PENALTY * matches.strange_name, np.float32)


def _meaning(found: Found) -> Floats:
    matches, share = found.matches, found.topic_share
    return np.maximum(matches.meaning, (matches.meaning + share * matches.topic) / (1 + share))


def _answer(found: Found, limits: Limits, floor: str) -> Choice | None:
    if is_open(found.query):
        places = in_order(found, limits.asked & (found.part("named_time") >= 1 if found.query.period else True))
        return Choice("recalled", places, asked=True) if len(places) else None
    places, support = in_order(found, limits.asked), _support(found)
    if not len(places) or support[places[:5]].max() < limits.floor(floor):
        return None
    if found.query.one_occasion and len(rivals := _rivals(found, places, support)) > 1:
        return Choice("ambiguous", rivals, asked=True, occasions=rivals)
    in_context = np.maximum(support, found.matches.meaning + 0.5 * found.matches.near_words)
    related = in_context >= ANSWER_COMPANION_SHARE * min(1.0, support[places[:5]].max())
    near = found.scores[places] >= found.scores[places[0]] - COMPANION_SCORE_GAP
    return Choice("recalled", places[near & related[places]], asked=True)


def _rivals(found: Found, places: Rows, support: Floats) -> Rows:
    """The best candidate of each occasion that the question describes as well as it does the best."""
    words, when, entries = found.matches.own_words, found.part("named_time"), found.matches.turns
    best = places[np.argmax(support[places[:5]])]
    alike = (words >= words[best] - 0.1) & (when >= when[best] - 0.3) & (support >= support[best] - 0.25)
    rivals: list[int] = []
    for place in places[alike[places]]:
        day, at = entries["first_day"][place], entries["at"][place]
        same = (abs(entries["at"][rivals] - at) < SAME_OCCASION_SECONDS) | (
            (entries["first_day"][rivals] == day) & (day > 0)
        )
        if not same.any():
            rivals.append(place)
    return np.array(rivals, np.int64)


def _narrow(found: Found, limits: Limits, occasions: tuple[int, ...]) -> Choice | None:
    """Keeps the occasions that fit a new detail. None if it fits none, for then the talk has moved on."""
    matches, spoken = found.matches, found.query.spoken
    places = np.flatnonzero(np.isin(matches.rows, occasions) & limits.asked)
    if not len(places):
        return None
    fit = (matches.meaning + 0.5 * matches.near_words + 0.5 * found.part("named_time"))[places]
    if (first := _FIRST.search(spoken) and len(found.query.terms) <= 2) or _LAST.search(spoken):
        by_time = places[np.argsort(matches.entries["at"][places])]
        return Choice("recalled", by_time[:1] if first else by_time[-1:], asked=True)
    if fit.max() < limits.floor("answer") * 0.6:
        return None
    order = np.argsort(-fit)
    left = places[order][fit[order] >= fit.max() - 0.1]
    return Choice("recalled", left, asked=True) if len(left) == 1 else Choice("ambiguous", left, True, left)


def _volunteer(found: Found, limits: Limits) -> Choice:
    matches, entries = found.matches, found.matches.entries
    # One shared common word is nothing; the bonus is whole only for words as telling as two rare ones.
    evidence = _meaning(found) + 0.2 * matches.own_words * min(1.0, matches.rarity / 10)
    floors = np.where(entries["kind"] == TURN, limits.floor("turn"), limits.floor("learned"))
    floors[entries["kept"]] = limits.floor("kept")
    if found.query.intent is Intent.ADVICE:
        taste = ranking.taste(matches)
        floors[taste > 0] = limits.floor("taste") / np.sqrt(taste[taste > 0])
    floors *= 1 + PER_DOUBLING * math.log2(max(limits.count, 50) / USUAL_COUNT)
    if not (limits.unasked & (evidence >= floors)).any():
        return Choice("quiet")
    return Choice("recalled", in_order(found, limits.unasked & (evidence >= COMPANION_SHARE * floors)))
