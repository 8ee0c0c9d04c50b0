"""Which candidates may be offered at all, when asked for and when not."""

from dataclasses import dataclass

import numpy as np

from robotmem.recall import ranking, variety
from robotmem.recall.conversation import Conversation
from robotmem.recall.finding import Found, Lead, in_view
from robotmem.recall.matching import Mask, among
from robotmem.recall.mind import Mind
from robotmem.recall.surroundings import Surroundings
from robotmem.recall.table import CHANNELS

MOST_TIMES_OFFERED = 3
LEAST_CONFIDENCE_UNASKED = 0.5
# At this cosine a line holds the answer itself, and is not just what a pronoun points to.
SAYS_IT_ITSELF = 0.4


@dataclass(frozen=True)
class Eligible:
    asked: Mask
    unasked: Mask


def eligible(
    mind: Mind, lead: Lead, found: Found, around: Surroundings, state: Conversation, company: bool
) -> Eligible:
    query, matches = found.query, found.matches
    entries = matches.entries
    with mind.lock:
        visible = in_view(mind, lead, matches.turns)
        resting = _resting(mind, found, around, state)
        allowed = ~entries["robots"] | _robot_asked_for(mind, found)
    if company:
        allowed &= ~entries["withheld"]
    if around.own_rows:
        allowed &= ~among(entries["anchor"], around.own_rows)
    if query.channel and query.is_open:
        allowed &= entries["channel"] == CHANNELS.index(query.channel)
    if query.refers_back:
        allowed &= ~visible | (matches.meaning >= SAYS_IT_ITSELF)

    current = ~ranking.is_outdated(entries, lead.now.timestamp())
    idle = ranking.tells_nothing(entries)
    asked = allowed & (current | (query.past_tense or query.earlier or query.period is not None))
    if query.about_robot:
        asked &= entries["robots"] | ~(idle | query.is_open)
    elif not query.is_about_asking:
        asked &= ~(idle & ranking.is_question(entries))  # having asked it before is no answer
    if query.is_open and "last time" in query.spoken:
        asked &= ~visible
    sure = matches.turns["confidence"] >= LEAST_CONFIDENCE_UNASKED
    return Eligible(asked, allowed & current & sure & ~(entries["robots"] | visible | resting | idle))


def _robot_asked_for(mind: Mind, found: Found) -> Mask:
    query = found.query
    named = among(found.matches.entries["speaker"], mind.speaker_numbers(query.speakers))
    return named | query.about_robot


def _resting(mind: Mind, found: Found, around: Surroundings, state: Conversation) -> Mask:
    """What the robot has used, or has passed over too often, and whatever says the same."""
    rows, anchors = found.matches.rows, found.matches.entries["anchor"]
    resting = around.resting + [row for row, count in state.times_offered.items() if count >= MOST_TIMES_OFFERED]
    if not resting:
        return np.zeros(len(rows), bool)
    return variety.resembling(mind.vectors, rows, resting) | variety.resembling(mind.vectors, anchors, resting)
