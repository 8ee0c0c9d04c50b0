"""Dates and times as files spell them. Whether the day or the month comes first is settled once for a whole file."""

import re
import unicodedata
from collections.abc import Sequence
from contextlib import suppress
from datetime import UTC, datetime, timedelta, timezone, tzinfo

from dateutil import parser

from robotmem.importers.options import DateOrder, Options
from robotmem.importers.rows import BadFile, Row, quote

_NUMBER = re.compile(r"\d+(?:[.,]\d+)?")
_DAY_NUMBER = re.compile(r"[3-7]\d{4}(?:[.,]0+)?")
_NUMERIC_DATE = re.compile(r"(?<![\d:.])(\d{1,4})([./-]) ?(\d{1,2})\2 ?(\d{4}|\d\d?)(?![\d:])\.?")
_TIME_OF_DAY = re.compile(r"\d\d?(?:[:.h]\d\d|\s?[AaPp]\.?[Mm])")
_ISO = re.compile(r"\d{4}-\d\d-\d\d(?:$|[T ]\d\d:[\d:.,Z+-]+$)")
_SPREADSHEET_EPOCH = datetime(1899, 12, 30)
_RESPELLINGS = [
    (re.compile(pattern, re.IGNORECASE), replacement)
    for pattern, replacement in (
        (r"\b([ap])\. ?m\b\.?", r"\1m"),
        (r"(?<= )(\d\d?)\.(\d\d)\.(\d\d)\b", r"\1:\2:\3"),
        (r"(?<= )(\d\d?)\.(\d\d)\b", r"\1:\2"),
        # dateutil reads GMT+1 as POSIX does, an hour behind; JavaScript and people mean an hour ahead.
        (r"(?:GMT|UTC) ?(?=[+-]\d)| \([a-z ]+\)$", " "),
    )
]


class Times:
    """Reads the rows' times as they are written, with or without an offset."""

    def __init__(self, rows: Sequence[Row], options: Options) -> None:
        stamps = [(row.place, stamp) for row in rows for stamp in (_said(row), _expiry(row)) if stamp]
        if not options.at and not any(map(_said, rows)):
            _check_none_was_missed(rows)
        given = options.date_order
        self._order, self._reason = (given, f"--date-order is {given}") if given else _date_order(stamps)

    def said(self, row: Row) -> datetime | None:
        return _read(stamp, self._order, row.place, self._reason) if (stamp := _said(row)) else None

    def expiry(self, row: Row) -> datetime | None:
        return _read(stamp, self._order, row.place, self._reason) if (stamp := _expiry(row)) else None


def _said(row: Row) -> str:
    stamp, day = _plain(row.word("at") or row.word("time")), _plain(row.word("date"))
    is_day_number = bool(_DAY_NUMBER.fullmatch(day))
    # 0.25 is a quarter of a day beside a day number, and 25 past midnight beside a date.
    if day and re.fullmatch(r"0([.,]\d+)?", stamp) and (is_day_number or not re.fullmatch(r"0\.\d\d", stamp)):
        stamp = f"{_from_days(float(stamp.replace(',', '.'))):%H:%M:%S}"
    if stamp and (not _TIME_OF_DAY.match(stamp) or _NUMERIC_DATE.search(stamp)):
        return stamp
    if is_day_number:
        day = f"{_from_days(int(day[:5])):%Y-%m-%d}"
    # Spreadsheets give a date in its own column a time of midnight.
    return f"{re.sub(r'[ T]0?0:00(:00)?$', '', day)} {stamp}".strip()


def _expiry(row: Row) -> str:
    return _plain(row.word("expires"))


def _plain(stamp: str | None) -> str:
    return " ".join(unicodedata.normalize("NFKC", stamp).split()) if stamp else ""


def _check_none_was_missed(rows: Sequence[Row]) -> None:
    """What is stored as said now keeps that date, however often the file is imported again."""
    if row := next((row for row in rows if row.unread_time), None):
        raise BadFile(
            row.place,
            f"no time is given, unless by {quote(row.unread_time)}; if so, rename that to at, and otherwise add --at",
        )


def _date_order(stamps: list[tuple[str, str]]) -> tuple[DateOrder, str]:
    """The order that the file's own dates prove, and the proof."""
    doubt: BadFile | None = None
    for place, stamp in stamps:
        date = _NUMERIC_DATE.search(stamp)
        if not date or len(date[1]) > 2:
            continue
        first, second = int(date[1]), int(date[3])
        if (first > 12) != (second > 12):
            return ("dmy", f"{place} puts the day first") if first > 12 else ("mdy", f"{place} puts the month first")
        if first != second and first <= 12 and doubt is None:
            doubt = BadFile(
                place,
                f"the date {quote(date[0])} is ambiguous: the day or the month could come first, and no other date "
                "settles it; add --date-order dmy or --date-order mdy",
            )
    if doubt:
        raise doubt
    return "dmy", ""


def _read(stamp: str, order: DateOrder, place: str, reason: str) -> datetime:
    with suppress(ValueError, ArithmeticError, OSError):
        moment = _parse(stamp, order)
        moment.utcoffset()  # raises if it is a day or more
        if 1900 < moment.year < 2999:
            return moment
    date = _NUMERIC_DATE.search(stamp)
    because = f" ({reason})" if reason and date and len(date[1]) <= 2 else ""
    raise BadFile(place, f"cannot read {quote(stamp)} as a date and time{because}; write it like 2026-03-25 14:30")


def _parse(stamp: str, order: DateOrder) -> datetime:
    if len(stamp) > 100:
        raise ValueError
    if _NUMBER.fullmatch(stamp) and not re.fullmatch(r"(19|20)\d{6}(\d{6})?", stamp):
        return _from_number(float(stamp.replace(",", ".")))
    stamp = _NUMERIC_DATE.sub(lambda date: _iso_date(date, order), stamp, count=1).replace(", ", " ")
    if _ISO.match(stamp):  # the usual case, and many times faster
        with suppress(ValueError):
            return datetime.fromisoformat(stamp)
    for pattern, replacement in _RESPELLINGS:
        stamp = pattern.sub(replacement, stamp)
    # dateutil fills in whatever is missing from a default, so two defaults show whether anything was.
    one, other = (
        parser.parse(stamp, default=default, tzinfos=_offset)
        for default in (datetime(2000, 1, 1), datetime(2004, 3, 3))
    )
    if one != other:
        raise ValueError
    return one


def _from_number(number: float) -> datetime:
    """A spreadsheet's count of days, or Unix time in seconds, milliseconds, microseconds or nanoseconds."""
    if 30_000 <= number < 80_000:
        return _from_days(number)
    for per_second in (1, 1e3, 1e6, 1e9):
        if 1e8 <= number / per_second < 1e10:
            return datetime.fromtimestamp(number / per_second, UTC)
    raise ValueError


def _from_days(days: float) -> datetime:
    return _SPREADSHEET_EPOCH + timedelta(seconds=round(days * 86_400))


def _iso_date(date: re.Match[str], order: DateOrder) -> str:
    parts = dict(zip("ymd" if len(date[1]) > 2 else order, map(int, date.group(1, 3, 4)), strict=True))
    year = parts["y"] if parts["y"] >= 100 else 1970 + (parts["y"] - 70) % 100
    return f"{datetime(year, parts['m'], parts['d']):%Y-%m-%d}"


def _offset(name: str | None, seconds: int | None) -> tzinfo | None:
    if name and seconds is None:
        raise ValueError  # CST and IST each name several zones
    return None if seconds is None else timezone(timedelta(seconds=seconds))
