"""Finds the occasions that "that time we…" could mean, and narrows them as details come."""

import re

import numpy as np

from robotmem.recall.finding import Found
from robotmem.recall.matching import NO_ROWS, Floats, Mask, among
from robotmem.recall.table import Rows

SAME_OCCASION_SECONDS = 12 * 3600
# An occasion stays in the running while it has this share of the best one's lead over the worst.
CLOSE_SHARE = 0.7
LEAST_LEAD = 0.08

_ORDINALS = {
    "first": 0,
    "earliest": 0,
    "oldest": 0,
    "second": 1,
    "third": 2,
    "fourth": 3,
    "last": -1,
    "latest": -1,
    "recent": -1,
}
_ORDINAL = re.compile(rf"\b(?:the|most|^) ?({'|'.join(_ORDINALS)})(?: one| time|$)")
_RULED_OUT = re.compile(r"\b(?:no )*not (?:the|that|when) .*?\b(?:one|time)\b(?= \w)")


def without_ruled_out(spoken: str) -> str:
    """Drops "not the last one" from "not the last one, the first one"."""
    return _RULED_OUT.sub("", spoken)


def rivals(found: Found, places: Rows, support: Floats) -> Rows:
    """The best candidate of each occasion that the question describes as well as it does the best."""
    words, when, turns = found.matches.own_words, found.part("named_time"), found.matches.turns
    best = places[np.argmax(support[places[:5]])]
    alike = (words >= words[best] - 0.1) & (when >= when[best] - 0.3) & (support >= support[best] - 0.3)
    chosen: list[int] = []
    for place in places[alike[places]]:
        day, others = turns["first_day"][place], turns.take(chosen)
        said_together = abs(others["at"] - turns["at"][place]) < SAME_OCCASION_SECONDS
        if not (said_together | ((others["first_day"] == day) & (day > 0))).any():
            chosen.append(place)
    return np.array(chosen, np.int64)


def narrow(found: Found, allowed: Mask, occasions: tuple[int, ...], floor: float) -> Rows:
    """The occasions that fit a new detail, best first. None do if the talk has moved on."""
    matches = found.matches
    places = np.flatnonzero(among(matches.rows, occasions) & allowed)
    if not len(places):
        return NO_ROWS
    if (ordinal := _ORDINAL.search(found.query.spoken)) and (nth := _ORDINALS[ordinal[1]]) < len(places):
        return places[np.argsort(matches.entries["at"][places])[[nth]]]
    fit = (matches.meaning + 0.5 * matches.near_words + 0.5 * found.part("named_time"))[places]
    lead = fit - fit.min()
    if fit.max() < floor:
        return NO_ROWS
    order = np.argsort(-fit)
    close = lead[order] >= (CLOSE_SHARE * lead.max() if lead.max() >= LEAST_LEAD else 0)
    return np.asarray(places[order][close])
