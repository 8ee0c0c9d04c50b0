from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st

from robotmem.text.dates import Period, find_period, without_time

WEDNESDAY = date(2025, 9, 17)


def days(span):
    first, _, last = span.partition("..")
    return Period(date.fromisoformat(first), date.fromisoformat(last or first))


@pytest.mark.parametrize(
    ("text", "span"),
    [
        ("we had pancakes yesterday morning", "2025-09-16"),
        ("I couldn't sleep last night", "2025-09-16"),
        ("the day after tomorrow is sports day", "2025-09-19"),
        ("my tooth came out this morning", "2025-09-17"),
        ("the dentist is on friday", "2025-09-19"),
        ("we went bowling on friday", "2025-09-12"),
        ("on Monday I'm seeing Gran", "2025-09-22"),
        ("I'm excited about wednesday", "2025-09-24"),
        ("last Wednesday", "2025-09-10"),
        ("next friday", "2025-09-26"),
        ("tuesday last week", "2025-09-09"),
        ("what did I do last week", "2025-09-08..2025-09-14"),
        ("we're camping this weekend", "2025-09-20..2025-09-21"),
        ("we camped at the weekend", "2025-09-13..2025-09-14"),
        ("next month", "2025-10-01..2025-10-31"),
        ("at the end of next month", "2025-10-21..2025-10-31"),
        ("the week after next", "2025-09-29..2025-10-05"),
        ("last summer", "2025-06-01..2025-08-31"),
        ("we will ski this winter", "2025-12-01..2026-02-28"),
        ("in the summer of 2019", "2019-06-01..2019-08-31"),
        ("last year", "2024-01-01..2024-12-31"),
        ("three days ago", "2025-09-14"),
        ("a couple of days ago", "2025-09-14..2025-09-15"),
        ("twenty one years ago", "2004-01-01..2004-12-31"),
        ("term starts in two weeks", "2025-09-28..2025-10-04"),
        ("over the past three days", "2025-09-14..2025-09-17"),
        ("i'm off school for ten days", "2025-09-17..2025-09-27"),
        ("we moved in may", "2025-05-01..2025-05-31"),
        ("we're moving in march", "2026-03-01..2026-03-31"),
        ("what happened in June last year?", "2024-06-01..2024-06-30"),
        ("April 2021", "2021-04-01..2021-04-30"),
        ("what did we do in the first week of June", "2025-06-01..2025-06-07"),
        ("the last week of August 2023", "2023-08-25..2023-08-31"),
        ("my birthday is the twenty third of october", "2025-10-23"),
        ("it was on march third twenty twenty two", "2022-03-03"),
        ("in may twenty twenty four", "2024-05-01..2024-05-31"),
        ("on Oct. 5, 2023", "2023-10-05"),
        ("7 July, 2023", "2023-07-07"),
        ("it is on 29 February", "2028-02-29"),
        ("2024-02-29", "2024-02-29"),
        ("25/12/2024", "2024-12-25"),
        ("12/25/24", "2024-12-25"),
        ("3.4.2024", "2024-04-03"),
        ("the party is on the 2nd", "2025-10-02"),
        ("born in nineteen ninety eight", "1998-01-01..1998-12-31"),
        ("back in 2015", "2015-01-01..2015-12-31"),
        ("Dad is away until Friday", "2025-09-17..2025-09-19"),
        ("I have a cough since Sunday", "2025-09-14..2025-09-17"),
        ("we're away from Friday to Monday", "2025-09-19..2025-09-22"),
        ("what happened between 3 May and 9 May", "2025-05-03..2025-05-09"),
        ("the week before 10 June 2023", "2023-06-03..2023-06-10"),
        ("I got it last christmas", "2024-12-25"),
    ],
)
def test_a_time_resolves_from_the_day_it_was_said(text, span):
    assert find_period(text, WEDNESDAY) == days(span)


@pytest.mark.parametrize(
    "text",
    [
        "you may be right",
        "this may take a while",
        "i may first have a snack",
        "we march around the garden",
        "my friend April is funny",
        "we played in June's garden",
        "I swim every Tuesday",
        "on Saturdays I sleep late",
        "good morning",
        "I scored 2000 points",
        "I read it in two days",
        "we live on the third floor",
        "I've danced for three years",
        "add 3/4 of a cup",
        "don't fall over",
        "on 31/31/2024",
    ],
)
def test_words_that_only_look_like_a_time_name_none(text):
    assert find_period(text, WEDNESDAY) is None


def test_the_caller_can_overrule_the_tense():
    assert find_period("the dentist is on friday", WEDNESDAY, "past") == days("2025-09-12")


@pytest.mark.parametrize(
    ("text", "rest"),
    [
        ("What did I cook on 3 May 2024?", "What did I cook?"),
        ("Yesterday, we baked", "we baked"),
        ("dad is away until next friday with work", "dad is away with work"),
        ("I swim every Tuesday", "I swim every Tuesday"),
    ],
)
def test_time_words_can_be_left_out(text, rest):
    assert without_time(text) == rest


WORDS = "in on the last next of ago until to may march friday week years 0 29 31 999 2024 1/2/3 twenty first end ſun İ"


@given(st.lists(st.sampled_from(WORDS.split()), max_size=7), st.dates(date(1900, 1, 1), date(2999, 12, 31)))
def test_any_text_gives_an_ordered_period_or_none(words, said):
    text = " ".join(words)
    period = find_period(text, said)
    assert period is None or period.first <= period.last
    assert find_period(without_time(text), said) is None or len(without_time(text)) < len(text)
