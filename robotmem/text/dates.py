"""The days that a piece of English names, as typed or as a recogniser gives it.

Weeks start on Monday, seasons are the northern ones, and 3/4/2026 is in March while 3.4.2026 is in April.
"""

import re
from calendar import monthrange
from collections.abc import Callable, Iterable, Iterator
from datetime import date, timedelta
from string import punctuation
from typing import Literal, NamedTuple

Lean = Literal["past", "future"]


class Period(NamedTuple):
    first: date
    last: date


class TimePhrase(NamedTuple):
    period: Period
    start: int
    """Where the phrase begins in its text, with its preposition."""
    end: int


def _numbered(words: str, start: int = 1) -> dict[str, int]:
    return {word: number for number, group in enumerate(words.split(), start) for word in group.split("/")}


_WEEKDAYS = _numbered("monday tuesday/tues wednesday thursday/thurs friday/fri saturday sunday", start=0)
_MONTHS = _numbered(
    "january/jan february/feb march/mar april/apr may june/jun july/jul august/aug september/sept/sep october/oct "
    "november/nov december/dec"
)
_SEASONS = {"spring": 3, "summer": 6, "autumn": 9, "fall": 9, "winter": 12}
_HOLIDAYS = {"christmas eve": (12, 24), "christmas": (12, 25), "halloween": (10, 31)}
_NEAR_DAYS = {"yesterday": -1, "last night": -1, "tomorrow": 1}
_CARDINALS = _numbered(
    "one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen "
    "eighteen nineteen"
)
_ORDINALS = _numbered(
    "first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth thirteenth fourteenth "
    "fifteenth sixteenth seventeenth eighteenth nineteenth twentieth"
) | {"thirtieth": 30}
_TENS = {word: 10 * n for word, n in _numbered("twenty thirty forty fifty sixty seventy eighty ninety", 2).items()}
_NUMBERS = _CARDINALS | _ORDINALS | _TENS
_UNIT_DAYS = {"day": 1, "night": 1, "sleep": 1, "week": 7, "weekend": 7, "fortnight": 14, "month": 30, "year": 365}
_STEPS = {"last": -1, "past": -1, "previous": -1, "this past": -1, "this": 0, "next": 1, "this coming": 1, "coming": 1}


def _any(words: Iterable[str]) -> str:
    return f"(?:{'|'.join(sorted(words, key=len, reverse=True))})"


_CARDINAL = rf"(?:{_any(_TENS)}(?:[ -]{_any(list(_CARDINALS)[:9])})?|{_any(_CARDINALS)})"
_ORDINAL = rf"(?:\d\d?(?:st|nd|rd|th)|(?:(?:twenty|thirty)[ -])?{_any(_ORDINALS)})"
_SPOKEN_YEAR = rf"(?:nineteen|twenty)[ -](?:oh )?{_CARDINAL}|two thousand(?: and)?(?: {_CARDINAL})?"
_YEAR = rf"(?P<year>(?:19|20)\d\d|{_SPOKEN_YEAR})"
_IN_YEAR = rf"(?:,? ?(?:of |in )?(?:{_YEAR}|(?P<year_step>last|this|next) year))?"
_DAY = rf"(?P<day>{_ORDINAL}|\d\d?|{_CARDINAL})"
_MONTH = rf"(?P<month>{_any(_MONTHS)})"
_WEEKDAY = rf"(?P<weekday>{_any(_WEEKDAYS)})"
_SEASON = rf"(?P<season>{_any(_SEASONS)})"
_STEP = rf"(?P<step>{_any(_STEPS)})"
_SPAN = (
    rf"(?P<count>\d{{1,3}}|{_CARDINAL}|(?:a )?(?:couple(?: of)?|few)|several|some|an?) (?P<unit>{_any(_UNIT_DAYS)})s?"
)
_TIME_OF_DAY = "(?:morning|afternoon|evening|night)"
_PART = r"(?:(?:the )?(?P<part>early|beginning|start|mid|middle|late|end|(?:first|second|third|fourth|last) week(?:end)?|(?:first|second) half)(?: of| in)?[ -])"  # noqa: E501
# These months are also names, verbs or adjectives, so one counts only where the words around it make it a time.
_PLAIN_MONTH = "(?=january|february|july|september|october|november|december)"
_AFTER_PREPOSITION = _any(f"(?<=\\b{word} )" for word in ["in", "during", "since", "until", "till", "through"])
_NOT_A_VERB = r"(?!(?<=may) (?:be|have|not|sound|seem|take|help|come|need|[a-z]+ (?:a|the|you|me))\b)"
_NO_SUBJECT = r"(?<!\bi )(?<!\bwe )(?<!\byou )(?<!\bthey )(?<!\bhe )(?<!\bshe )(?<!\bit )"

_DIGIT = re.compile(r"\d")
_SPACED = str.maketrans(dict.fromkeys(punctuation + "’“”…—–", " "))
_HABIT = re.compile(r"\b(?:every|each|per|most|good|happy|an?)(?: other| single)? $", re.I)
_LEAD = re.compile(
    r"\b(?:(?P<until>until|till|til|through)|(?P<since>since)|(?P<week>(?:the )?week (?:before|after))"
    r"|(?P<between>between)|back in|on|in|at|during|by|for|from|over|of|about|around) (?:the )?$",
    re.I,
)
_RANGE = re.compile(r",? ?(?:to|until|till|through|-|–) (?:the )?", re.I)
_AND = re.compile(" and (?:the )?", re.I)
_TENSE = re.compile(
    r"\b(?:(?P<future>will|won'?t|shall|gonna|going to|\w+['’](?:ll|m|re)|im|am|is|are|have(?! been)|has(?! been)"
    r"|want|need|plan(?:s|ned|ning)?|hop(?:e|ing)|wait|starts?|excited|scared|worried|booked|scheduled|invited|supposed|grounded)"
    r"|was|were|wasn'?t|did|didn'?t|had|been|went|got|saw|said|told|made|took|came|ate|met|won|lost|ran|bought|found"
    r"|left|broke|fell|felt|gave|began|wrote|swam|flew|drove|rode|sang|slept|spent|caught|hurt|\w{2,}[^e\W]ed)\b",
    re.I,
)

Fields = dict[str, str]
Reader = Callable[[Fields, date, Lean], Period | None]


def find_period(text: str, said: date, lean: Lean | None = None) -> Period | None:
    """The most exact time that the text names. `lean` settles "on Friday"; by default the nearest verb's tense does."""
    phrase = find_time(text, said, lean)
    return phrase.period if phrase else None


def find_time(text: str, said: date, lean: Lean | None = None) -> TimePhrase | None:
    """As `find_period`, with the place of the words."""
    if not _may_name_time(text):
        return None
    for match, read in _phrases(text):
        if period := _resolve(match, read, said, lean or _lean(text, match.start())):
            return _widened(period, match, said)
    return None


def without_time(text: str) -> str:
    """The text less each phrase that names a time, with its preposition."""
    if not _may_name_time(text):
        return text
    while match := next((match for match, _ in _phrases(text)), None):
        lead = _lead(match)
        text = text[: lead.start() if lead else match.start()] + text[match.end() :].removeprefix("'s")
    return re.sub(r" (?=[,.?!])", "", " ".join(text.split())).strip(", ")


def spoken_number(words: str) -> int | None:
    """Reads "7", "7th", "seven" or "twenty-first"."""
    if digits := re.fullmatch(r"(\d{1,9})(?:st|nd|rd|th)?", words):
        return int(digits[1])
    parts = re.split("[ -]", words)
    return sum(_NUMBERS[part] for part in parts) if all(part in _NUMBERS for part in parts) else None


def _may_name_time(text: str) -> bool:
    return not _CLUES.isdisjoint(text.lower().translate(_SPACED).split()) or _DIGIT.search(text) is not None


def _phrases(text: str) -> Iterator[tuple[re.Match[str], Reader]]:
    words = set(text.lower().translate(_SPACED).split())
    if _DIGIT.search(text):
        words.add("0")
    for clues, pattern, read in _RULES:
        if not words.isdisjoint(clues):
            for match in pattern.finditer(text):
                if not _HABIT.search(text, max(0, match.start() - 16), match.start()):
                    yield match, read


def _resolve(match: re.Match[str], read: Reader, said: date, lean: Lean) -> Period | None:
    fields = {name: value.lower() for name, value in match.groupdict().items() if value}
    if (lead := _lead(match)) and lead["since"]:
        lean = "past"
    try:
        period = read(fields, said, lean)
    except (ValueError, OverflowError, KeyError):  # "30 February", or a letter that only folds to English
        return None
    return _part(period, fields["part"]) if period and "part" in fields else period


def _lead(match: re.Match[str]) -> re.Match[str] | None:
    return _LEAD.search(match.string, max(0, match.start() - 24), match.start())


def _lean(text: str, place: int) -> Lean:
    verbs = _TENSE.finditer(text, max(0, place - 120), place + 120)
    nearest = min(verbs, key=lambda v: place - v.end() if v.end() <= place else 3 * (v.start() - place), default=None)
    return "future" if nearest and nearest["future"] else "past"


def _widened(period: Period, match: re.Match[str], said: date) -> TimePhrase:
    """Applies "until", "since", "the week before" and "from ... to"."""
    text, lead = match.string, _lead(match)
    start = lead.start() if lead else match.start()
    if link := (_AND if lead and lead["between"] else _RANGE).match(text, match.end()):
        for other, read in _phrases(text[link.end() : link.end() + 40]):
            end = _resolve(other, read, period.first, "future") if other.start() == 0 else None
            if end and end.last >= period.first:
                return TimePhrase(Period(period.first, end.last), start, link.end() + other.end())
    if lead and lead["until"] and period.last >= said:
        period = Period(said, period.last)
    elif lead and lead["since"] and period.first <= said:
        period = Period(period.first, said)
    elif lead and lead["week"]:
        period = _days(period.first, -7, 0) if lead["week"].lower().endswith("before") else _days(period.last, 0, 7)
    return TimePhrase(period, start, match.end())


def _days(origin: date, first: int, last: int | None = None) -> Period:
    return Period(origin + timedelta(first), origin + timedelta(first if last is None else last))


def _months(year: int, month: int, count: int = 1) -> Period:
    """`month` may run past either end of the year."""
    first_year, first = divmod(12 * year + month - 1, 12)
    last_year, last = divmod(12 * year + month + count - 2, 12)
    return Period(date(first_year, first + 1, 1), date(last_year, last + 1, monthrange(last_year, last + 1)[1]))


def _calendar(unit: str, said: date, step: int) -> Period:
    if unit == "year":
        return _months(said.year + step, 1, 12)
    if unit == "month":
        return _months(said.year, said.month + step)
    if unit in ("week", "weekend"):
        monday = 7 * step - said.weekday()
        return _days(said, monday + (5 if unit == "weekend" else 0), monday + 6)
    return _days(said, step * _UNIT_DAYS[unit])


def _part(period: Period, part: str) -> Period:
    length = (period.last - period.first).days
    if "week" in part:
        week = _ORDINALS.get(part.split()[0])
        return _days(period.first, 7 * week - 7, 7 * week - 1) if week else _days(period.last, -6, 0)
    shares = {"early": (0, 2), "beginning": (0, 2), "start": (0, 2), "mid": (2, 4), "middle": (2, 4)}
    first, last = (shares | {"first half": (0, 3), "second half": (3, 6)}).get(part, (4, 6))
    return _days(period.first, length * first // 6, length * last // 6)


def _choose(periods: list[Period], step: str | None, said: date, lean: Lean) -> Period:
    """One of a time's recurrences, which are given in order."""
    if _STEPS.get(step or "") == -1:
        return [period for period in periods if period.last < said][-1]
    if _STEPS.get(step or "") == 1:
        return next(period for period in periods if period.first > said)
    if lean == "past":
        return [period for period in periods if period.first <= said][-1]
    return next(period for period in periods if period.last >= said)


def _named_year(fields: Fields, said: date) -> int | None:
    if "year_step" in fields:
        return said.year + _STEPS[fields["year_step"]]
    if "year" not in fields:
        return None
    if fields["year"].isdigit():
        return int(fields["year"]) + (2000 if len(fields["year"]) == 2 else 0)
    century, *rest = re.split("[ -]", fields["year"])
    return (1900 if century == "nineteen" else 2000) + sum(_NUMBERS.get(word, 0) for word in rest)


def _yearly(fields: Fields, said: date, lean: Lean) -> Period:
    """A date, holiday, month, season or year."""
    name = fields.get("month", "1")
    month, day = _HOLIDAYS.get(name) or (_MONTHS.get(name) or int(name), spoken_number(fields.get("day", "")))
    if day and month > 12 >= day:
        month, day = day, month

    def within(year: int) -> Period:
        if "season" in fields:
            return _months(year, _SEASONS[fields["season"]], 3)
        if "day" in fields or day:
            return _days(date(year, month, day or 0), 0)
        return _months(year, month, 1 if "month" in fields else 12)

    if year := _named_year(fields, said):
        return within(year)
    years = [year for year in range(said.year - 8, said.year + 9) if day != 29 or monthrange(year, month)[1] >= 29]
    return _choose([within(year) for year in years], fields.get("step"), said, lean)


def _day_of_month(fields: Fields, said: date, lean: Lean) -> Period | None:
    day = spoken_number(fields["day"]) or 0
    if not 1 <= day <= 31:
        return None
    months = [_calendar("month", said, step) for step in range(-2, 3)]
    return _choose([_days(month.first, day - 1) for month in months if day <= month.last.day], None, said, lean)


def _weekday(fields: Fields, said: date, lean: Lean) -> Period:
    offset = _WEEKDAYS[fields["weekday"]] - said.weekday()
    if week := fields.get("week") or (fields.get("step") == "next" and "next"):
        return _days(said, offset + 7 * _STEPS[week])
    # Today is called "today", so its weekday means another week's.
    days = [_days(said, offset + week) for week in (-7, 0, 7) if offset + week or fields.get("step") == "this"]
    return _choose(days, fields.get("step"), said, lean)


def _near_day(fields: Fields, said: date, lean: Lean) -> Period:
    return _days(said, _NEAR_DAYS.get(fields["name"], 0) * (2 if "beyond" in fields else 1))


def _stepped(fields: Fields, said: date, lean: Lean) -> Period:
    unit, step = fields["unit"], fields.get("step", "this")
    if unit == "weekend" and step != "next":
        return _choose([_calendar(unit, said, week) for week in (-1, 0, 1)], step, said, lean)
    return _calendar(unit, said, _STEPS[step] * (2 if "beyond" in fields else 1))


def _counts(fields: Fields) -> tuple[int, int]:
    """The least and the most that a count can mean."""
    count = fields.get("count", "a")
    if exact := 1 if count in ("a", "an") else spoken_number(count):
        return exact, exact
    return (2, 3) if "couple" in count else (2, 5)


def _distant(fields: Fields, said: date, lean: Lean) -> Period | None:
    if "within" in fields and lean == "past":  # "I read it in two days"
        return None
    steps = sorted(-count if "ago" in fields else count for count in _counts(fields))
    if fields["unit"] == "week":
        return _days(said, 7 * steps[0] - 3, 7 * steps[1] + 3)
    return Period(_calendar(fields["unit"], said, steps[0]).first, _calendar(fields["unit"], said, steps[1]).last)


def _stretch(fields: Fields, said: date, lean: Lean) -> Period | None:
    days = _counts(fields)[1] * _UNIT_DAYS[fields["unit"]]
    if _STEPS.get(fields.get("step", "")) == -1:
        return _days(said, -days, 0)
    return _days(said, 0, days) if "step" in fields or lean == "future" else None


def _other_day(fields: Fields, said: date, lean: Lean) -> Period:
    return _days(said, -7, -1)


_UNITS = [*_UNIT_DAYS, *(f"{unit}s" for unit in _UNIT_DAYS)]
_UNIT = "(?P<unit>weekend|week|month|year)"
_ON_WEEKDAY = rf"(?:{_any(_WEEKDAYS)},? )?"
_ENDS = r"(?= *(?:$|[,.?!;]|(?:and|but|so|at|i|we|to|until)\b))"
# The most exact come first. Each is tried only on text that holds one of its clues; "0" stands for any digit.
_GRAMMAR: list[tuple[Iterable[str], str, Reader]] = [
    ("0", r"(?P<year>\d{4})[-/](?P<month>\d\d?)[-/](?P<day>\d\d?)", _yearly),
    ("0", r"(?P<month>\d\d?)[-/](?P<day>\d\d?)[-/](?P<year>\d{4}|(?<=/)\d\d)", _yearly),
    ("0", r"(?P<day>\d\d?)\.(?P<month>\d\d?)\.(?P<year>\d{4})", _yearly),
    ("0", r"(?<=\bon )(?P<month>\d\d?)/(?P<day>\d\d?)", _yearly),
    (_MONTHS, rf"{_ON_WEEKDAY}(?:the )?(?!one ){_DAY}(?: of)? {_MONTH}{_NOT_A_VERB}{_IN_YEAR}", _yearly),
    (_MONTHS, rf"{_ON_WEEKDAY}{_NO_SUBJECT}{_MONTH}\.? (?!(?:{_SPOKEN_YEAR})\b)(?:the )?{_DAY}{_IN_YEAR}", _yearly),
    (["yesterday", "tomorrow"], r"(?:the )?(?P<beyond>day (?:before|after)) (?P<name>yesterday|tomorrow)", _near_day),
    (["yesterday", "tomorrow"], rf"(?P<name>yesterday|tomorrow)(?: {_TIME_OF_DAY})?", _near_day),
    (["night"], r"(?<!the )(?<!our )(?<!my )(?P<name>last night)", _near_day),
    (_WEEKDAYS, rf"{_WEEKDAY}(?: of)? (?P<week>last|this|next) week", _weekday),
    (_WEEKDAYS, rf"(?P<week>last|this|next) week,?(?: on)? {_WEEKDAY}", _weekday),
    (_WEEKDAYS, rf"(?:{_STEP} )?{_WEEKDAY}(?! school| roast)(?: {_TIME_OF_DAY})?", _weekday),
    (_UNITS, rf"{_SPAN} (?:(?P<ago>ago|back)|from (?:now|today))", _distant),
    (_UNITS, rf"(?P<within>in) (?:about |like |just )?{_SPAN}(?:'? time)?", _distant),
    (_MONTHS, rf"{_PART}?(?:{_STEP} |(?(part)|(?:{_PLAIN_MONTH}|{_AFTER_PREPOSITION}|(?=\w+,? \d{{4}}))))"
              rf"{_MONTH}{_NOT_A_VERB}(?!['’]s){_IN_YEAR}", _yearly),
    (["christmas", "halloween"], rf"(?:{_STEP}|on|at|for) (?P<month>{_any(_HOLIDAYS)})(?: day)?{_IN_YEAR}", _yearly),
    (_UNITS, rf"the (?P<step>last|past|next|coming) {_SPAN}", _stretch),
    (_UNITS, r"(?:the|this) (?P<step>past) (?P<unit>week|month|year)", _stretch),
    (_UNITS, rf"the {_UNIT} (?P<beyond>before|after) (?P<step>last|next)", _stepped),
    (_UNITS, rf"{_PART}?(?<!my )(?<!our ){_STEP} {_UNIT}(?! of\b)", _stepped),
    (_UNITS, r"(?:at|on|over|for) the (?P<unit>weekend)", _stepped),
    (_UNITS, rf"(?:{_PART}the|(?:the )?rest of the|all) (?P<unit>week|month|year)", _stepped),
    (_SEASONS, rf"{_PART}?(?:{_STEP} |(?:in|over|during|for) (?:the )?|(?=\w+ (?:of )?\d{{4}}))"
               rf"{_SEASON}{_IN_YEAR}", _yearly),
    (["today", "tonight", "morning", "afternoon", "evening"],
     r"(?:earlier |later )?(?P<name>today|tonight|this (?:morning|afternoon|evening))", _near_day),
    (["day", "night"], "the other (?:day|night)", _other_day),
    (["0", *_ORDINALS], rf"(?:on|until) the (?P<day>{_ORDINAL}){_ENDS}", _day_of_month),
    (["0", "nineteen", "twenty", "thousand"], rf"{_PART}?(?(part)|(?:{_AFTER_PREPOSITION}|(?<=\bof )|(?<=\bfrom )))"
                                              rf"{_YEAR}(?! (?:{_any(_UNITS)}|minutes|seconds|hours))", _yearly),
    (_UNITS, rf"for (?:another )?{_SPAN}(?! now)", _stretch),
]  # fmt: skip
_RULES = [(frozenset(clues), re.compile(rf"\b(?:{pattern})\b", re.I), read) for clues, pattern, read in _GRAMMAR]
_CLUES = frozenset().union(*(clues for clues, _, _ in _RULES))
