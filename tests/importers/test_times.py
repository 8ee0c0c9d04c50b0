from datetime import UTC, datetime
from zoneinfo import ZoneInfo

import pytest

from tests.importers.reading import ZONE, entries, fault, lines


def chat(*stamps):
    return lines(*({"role": "user", "text": f"line {index}", "at": stamp} for index, stamp in enumerate(stamps)))


def days(*stamps, **options):
    return [f"{turn.at:%Y-%m-%d}" for turn in entries(chat(*stamps), **options)]


@pytest.mark.parametrize(
    "stamp",
    [
        "2026-04-17T16:05:00",
        "2026/4/17 16:05",
        "2026-04-17 04:05 PM",
        "2026-04-17 12:35:00 +0200",
        "Apr 17, 2026, 16:05",
        "17/04/2026, 16:05",
        "17.04.26 16.05",
        "17. 4. 2026. 16:05:00",
        "17-04-2026 4:05 p. m.",
        "4/17/26, 4:05\u202fPM",
        "16:05, 17/04/2026",
        "17 Apr 2026 16:05",
        "17-Apr-26 16:05",
        "Friday, April 17th, 2026 at 4:05 pm",
        "20260417T160500",
        "20260417160500",
        46129.670138889,
        "46129,670138889",
        "2026-04-17T10:35:00.000Z",
        "2026-04-17 10:35:00 UTC",
        "Fri, 17 Apr 2026 10:35:00 +0000",
        "Fri Apr 17 2026 12:35:00 GMT+0200 (Central European Summer Time)",
        "17/04/2026 11:35 UTC+1",
        1776422100,
        "1776422100000",
    ],
)
def test_spellings_of_one_moment(stamp):
    assert entries(chat(stamp))[0].at == datetime(2026, 4, 17, 16, 5, tzinfo=ZONE)


@pytest.mark.parametrize(
    "stamp",
    ["16:05", "April 17", "April 2026", "2026", "31/02/2026", "2026-17-04", "17 Apr 2026 16:05 CST", 0, "1e999"],
)
def test_nothing_missing_or_doubtful_is_made_up(stamp):
    assert fault(chat("2026-04-16", stamp)).startswith(f"line 2: cannot read '{stamp}'")


def test_an_ambiguous_date_names_its_line_and_the_option():
    message = fault(chat("04/04/2026", "05/04/2026", "06/04/2026"))
    assert message.startswith("line 2: the date '05/04/2026' is ambiguous")
    assert "--date-order dmy" in message


def test_one_plain_date_settles_the_whole_file():
    assert days("05/04/2026", "13/04/2026") == ["2026-04-05", "2026-04-13"]
    assert days("05/04/2026", "05/13/2026") == ["2026-05-04", "2026-05-13"]
    assert days("04/04/2026") == ["2026-04-04"]


@pytest.mark.parametrize(("order", "day"), [("dmy", "2006-04-05"), ("mdy", "2006-05-04"), ("ymd", "2005-04-06")])
def test_the_option_settles_it(order, day):
    assert days("05/04/06", date_order=order) == [day]


def test_dates_that_disagree_are_refused():
    assert "line 2: cannot read '04/14/2026' as a date and time (line 1 puts the day first)" in fault(
        chat("13/04/2026", "04/14/2026")
    )
    assert "(--date-order is mdy)" in fault(chat("13/04/2026"), date_order="mdy")


def test_a_zone_moves_only_times_without_an_offset_and_changes_no_id():
    file = chat("2026-04-17 16:05", "2026-04-17T20:00Z")
    in_utc = entries(file, timezone=ZoneInfo("UTC"))
    assert [turn.at for turn in in_utc] == [datetime(2026, 4, 17, *time, tzinfo=UTC) for time in ((16, 5), (20, 0))]
    assert [turn.id for turn in in_utc] == [turn.id for turn in entries(file)]


@pytest.mark.parametrize(
    "cells",
    [
        "2026-04-17,16:05",
        "2026-04-17 00:00:00,4:05 pm",
        "17.04.26,16.05",
        "2026-04-17,17.04.2026 16:05",
        "46129,16:05",
        "46129.0,0.670138889",
        '17.04.2026,"0,670138889"',
    ],
)
@pytest.mark.parametrize("names", ["date,time", "Sent Date,Sent Time"])
def test_date_and_time_in_two_columns(names, cells):
    assert entries(f"role,text,{names}\nuser,hi,{cells}\n")[0].at == datetime(2026, 4, 17, 16, 5, tzinfo=ZONE)


def test_a_time_with_a_point_is_a_fraction_only_beside_a_day_number():
    table = "role,text,date,time\nuser,one,2026-04-17,0.25\nuser,two,46129,0.25\n"
    assert [f"{turn.at:%d %H:%M}" for turn in entries(table)] == ["17 00:25", "17 06:00"]


@pytest.mark.parametrize("name", ["Timestamp (UTC)", "create_time", "messageDate"])
def test_times_under_an_unknown_name_are_not_replaced_by_now(name):
    for file in (f"role,text,{name}\nuser,hi,2026-04-17\n", lines({"role": "user", "text": "hi", name: "2026-04-17"})):
        assert f"unless by {name!r}; if so, rename that to at" in fault(file)
        assert entries(file, at=datetime(2026, 1, 2))[0].at == datetime(2026, 1, 2, tzinfo=ZONE)


@pytest.mark.parametrize("expiry", ["2026-05-01", "01/05/2026", "1 May 2026", "46143"])
def test_an_expiry_is_read_like_any_other_date(expiry):
    (camp,) = entries(f"id,memory,created_at,expiration_date\n1,Is at camp,17/04/2026,{expiry}\n")
    assert camp.expires == datetime(2026, 5, 1)


def test_the_century_of_a_short_year():
    assert days("17/04/98", "17/04/26") == ["1998-04-17", "2026-04-17"]
