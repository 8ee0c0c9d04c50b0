"""The time that a statement names. A memory outlives "tomorrow", so its wording gets the date instead."""

import re
from datetime import date, timedelta
from typing import Literal, NamedTuple

from robotmem.learn.grammar.statements import Statement
from robotmem.learn.grammar.words import written
from robotmem.learn.vocabulary import pattern
from robotmem.text.dates import Lean, Period, find_time

When = Literal["undated", "long ago", "before", "today", "ahead", "ongoing"]
"""Where the time that a statement names lies. `ongoing` began by today and ends later."""

LONG_AGO = timedelta(days=28)

_RELATIVE = pattern(
    r"\w*day; tonight; tomorrow; last; this; next; ago; other; coming; past; weekend; (?:day|week|month)s; the \w+$"
)
# In the present tense these name a habit: "I ski in the winter", "I work on the weekend".
_RECURRING = re.compile(
    r"(?:in|during|over|on|at|for) (?:the )?(?:spring|summer|autumn|fall|winter|weekend|christmas|halloween)$", re.I
)
_SEASONS = {(3, 5): "spring", (6, 8): "summer", (9, 11): "autumn", (12, 2): "winter"}


class Timing(NamedTuple):
    when: When
    period: Period | None = None
    words: str = ""


def timing_of(statement: Statement, day: date) -> Timing:
    verbs = statement.main.verbs
    assert verbs
    lean: Lean = "past" if verbs.tense in ("past", "perfect", "former") else "future"
    clauses = (statement.main, *statement.after[:1]) if lean == "past" else (statement.main,)
    text = written(word for clause in clauses for word in clause.words)
    found = find_time(text, day, lean)
    if not found:
        return Timing("undated")
    words, (first, last) = text[found.start : found.end], found.period
    if verbs.tense == "present" and not verbs.progressive and statement.main.verb != "be" and _RECURRING.match(words):
        return Timing("undated")
    return Timing(_when(first, last, day), found.period, words)


def _when(first: date, last: date, day: date) -> When:
    if first >= day:
        return "ahead" if first > day else "today" if last == day else "ongoing"
    if last > day:
        return "ongoing"
    return "long ago" if last < day and day - first >= LONG_AGO else "before"


def dated(text: str, timing: Timing) -> str:
    if not timing.period or not _RELATIVE.search(timing.words):
        return text
    if re.match("until|till", timing.words, re.I):
        named = f"until {_day(timing.period.last)}"
    elif timing.words.lower().startswith("since"):
        named = f"since {_day(timing.period.first)}"
    else:
        named = describe(timing.period)
    return re.sub(rf"\b{re.escape(timing.words)}\b(?!'s)", named, text, count=1, flags=re.I)


def describe(period: Period) -> str:
    first, last = period
    if first == last:
        return f"on {first:%A} {_day(first)}"
    if first.day == 1 and (last - first).days >= 27:
        if (first.month, last.month) == (1, 12) and first.year == last.year:
            return f"in {first.year}"
        if season := _SEASONS.get((first.month, last.month)):
            return f"in the {season} of {first.year}"
        return f"in {first:%B %Y}" if first.month == last.month else f"between {first:%B %Y} and {last:%B %Y}"
    if (first.weekday(), (last - first).days) in ((0, 6), (5, 1)):
        return f"{'on the weekend' if first.weekday() else 'in the week'} of {_day(first)}"
    return f"between {first.day if first.month == last.month else _day(first)} and {_day(last)}"


def _day(day: date) -> str:
    return f"{day.day} {day:%B %Y}"
