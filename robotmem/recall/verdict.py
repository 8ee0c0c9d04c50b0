"""Decides whether to speak at all. Scores only compare candidates, so silence needs evidence on an absolute scale."""

import math
from dataclasses import dataclass, field

import numpy as np

from robotmem.protocol.shapes import Verdict
from robotmem.recall import occasions, ranking
from robotmem.recall.finding import Found
from robotmem.recall.intent import Intent
from robotmem.recall.matching import NO_ROWS, Floats, Mask
from robotmem.recall.table import TURN, Rows

# The evidence that a memory needs, on the scale of a cosine, at the default eagerness.
FLOORS = {
    "answer": 0.48,  # to a question about the person's past
    "unsure_answer": 0.75,  # to a question that may not be about them at all
    "detail": 0.2,  # to tell which of several occasions is meant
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
# Within about six days after the time that a question names, or a day before it.
NEAR_IN_TIME = 0.4
FEW_TERMS = 2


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


def decide(found: Found, limits: Limits, pending: tuple[int, ...]) -> Choice:
    """`pending` are the occasions that the robot has asked the person to choose among."""
    query = found.query
    new_question = query.intent in (Intent.RECALL, Intent.QUESTION) and not query.refers_back
    fits = limits.floor("answer" if new_question else "detail")
    if pending and len(left := occasions.narrow(found, limits.asked, pending, fits)):
        return Choice("recalled", left, asked=True) if len(left) == 1 else Choice("ambiguous", left, True, left)
    if query.intent is Intent.CHATTER:
        return Choice("quiet")
    if query.intent is Intent.RECALL:
        return _answer(found, limits, "answer") or Choice("unknown", asked=True)
    # A question of general knowledge that shares a word with a memory has not asked for it.
    about_them = found.matches.familiar_name or query.is_personal or query.refers_back
    if query.intent is Intent.QUESTION and (about_them or query.past_tense):
        floor = "answer" if found.matches.familiar_name else "unsure_answer"
        return _answer(found, limits, floor) or _volunteer(found, limits)
    return _volunteer(found, limits)


def in_order(found: Found, among: Mask) -> Rows:
    places = np.flatnonzero(among)
    return places[np.argsort(-found.scores[places], kind="stable")]


def _support(found: Found) -> Floats:
    """How well each candidate answers the question. A reply is read with the question before it."""
    matches = found.matches
    replies = ranking.is_reply(matches)
    meaning = np.maximum(_meaning(found), 0.8 * matches.previous_meaning * replies)
    support = meaning + 0.5 * np.where(replies, matches.near_words, matches.own_words) + 0.3 * found.part("named_time")
    return np.asarray(support - STRANGE_NAME_PENALTY * matches.strange_name * (1 + 2 * (1 - matches.known)), np.float32)


def _meaning(found: Found) -> Floats:
    matches, share = found.matches, found.topic_share
    return np.maximum(matches.meaning, (matches.meaning + share * matches.topic) / (1 + share))


def _open_answer(found: Found, places: Rows) -> Rows:
    """Without a subject or a time, "what did I say?" means the last that was said."""
    if found.query.period or found.query.is_overview or not len(places):
        return places
    turns = found.matches.turns.take(places)
    latest_first = np.lexsort((-turns["row"], -turns["at"]))
    conversations = turns["conversation"][latest_first]
    return np.asarray(places[latest_first][conversations == conversations[0]])


def _answer(found: Found, limits: Limits, floor: str) -> Choice | None:
    query = found.query
    # People misremember dates, so a time rules others out only when it is most of what they have to go by.
    by_time = query.period and len(query.terms) <= FEW_TERMS
    timely = found.part("named_time") >= (1 if query.is_open else NEAR_IN_TIME) if by_time else True
    places = in_order(found, limits.asked & timely)
    if query.is_open:
        return Choice("recalled", _open_answer(found, places), asked=True) if len(places) else None
    support = _support(found)
    if not len(places) or support[places[:5]].max() < limits.floor(floor):
        return None
    if query.one_occasion and len(rivals := occasions.rivals(found, places, support)) > 1:
        return Choice("ambiguous", rivals, asked=True, occasions=rivals)
    in_context = np.maximum(support, found.matches.meaning + 0.5 * found.matches.near_words)
    related = in_context >= ANSWER_COMPANION_SHARE * min(1.0, support[places[:5]].max())
    # The judge spreads the scores out. It is there to reorder, and would otherwise cut good companions off.
    unjudged = (found.scores - found.adjustments.get("judge", 0))[places]
    near = unjudged >= unjudged[0] - COMPANION_SCORE_GAP
    return Choice("recalled", places[near & related[places]], asked=True)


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
