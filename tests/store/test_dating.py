from datetime import date, datetime

import pytest

from robotmem.protocol.shapes import Turn
from robotmem.store import dating, erasure, reassignment, records, sources
from robotmem.store.dating import Reading
from tests.harness import at

TRUE = at(10).timestamp()
YEAR = 365 * 86400


def unset(uptime, boot="first", booted=0.0):
    return Reading(booted + uptime, boot, uptime, is_set=False, trusted=False)


def running(uptime, boot="first", booted=TRUE, trusted=True):
    return Reading(booted + uptime, boot, uptime, is_set=True, trusted=trusted)


def hear(store, id, clock, **fields):
    with store.transaction() as db:
        turn = Turn(**{"id": id, "role": "user", "text": "I swam yesterday"} | fields)
        dating.stamp(db, sources.observe(db, [turn], clock.now).stored, clock)


def corrected(store, clock):
    with store.transaction() as db:
        dating.correct(db, clock)
        return {record.id: record for record in records.select(db, "")}


@pytest.mark.parametrize("booted", [0.0, TRUE - 86400 * 3, TRUE + 20 * YEAR], ids=["1970", "last shutdown", "future"])
def test_a_turn_gets_its_true_time_and_the_days_it_names(store, booted):
    hear(store, "early", unset(40, booted=booted))
    assert corrected(store, unset(50, booted=booted))["early"].doubtful
    turn = corrected(store, running(900))["early"]
    assert (turn.at, turn.happened_first, turn.doubtful) == (TRUE + 40, date(2026, 6, 10), False)


def test_a_time_that_the_caller_gave_is_never_moved(store):
    given = datetime.fromisoformat("1970-01-01T00:00:30Z")
    hear(store, "dated", unset(40), at=given)
    hear(store, "revised", unset(40))
    hear(store, "revised", unset(50), at=given, revision=1)
    assert {turn.at for turn in corrected(store, running(900)).values()} == {30}


def test_boots_that_never_learned_the_time_go_just_before_this_one_in_their_order(store):
    clocks = [unset(100, "first"), unset(5000, "first"), unset(20, "second"), unset(10, "third")]
    for n, clock in enumerate(clocks):
        hear(store, str(n), clock)
    times = [turn.at for turn in corrected(store, running(900, "third")).values()]
    assert times == sorted(times)
    assert (times[1] - times[0], times[3]) == (4900, TRUE + 10)
    assert TRUE - 6000 < times[0] < times[2] < TRUE


def test_a_plausible_time_from_an_earlier_boot_stands(store):
    hear(store, "restored", unset(40, "first", booted=TRUE - 86400))
    turn = corrected(store, running(900, "second"))["restored"]
    assert (turn.at, turn.doubtful) == (TRUE - 86400 + 40, False)


@pytest.mark.parametrize("jump", [10 * YEAR, -86400 * 100], ids=["ahead", "back"])
def test_a_jump_that_is_undone_leaves_every_turn_at_its_true_time(store, jump):
    hear(store, "before", running(10))
    corrected(store, running(20, booted=TRUE + jump, trusted=False))
    hear(store, "during", running(30, booted=TRUE + jump, trusted=False))
    turns = corrected(store, running(40))
    assert [(turn.at, turn.doubtful) for turn in turns.values()] == [(TRUE + 10, False), (TRUE + 30, False)]


def test_a_trusted_time_does_not_follow_a_jump_ahead(store):
    hear(store, "before", running(10))
    assert corrected(store, running(20, booted=TRUE + YEAR))["before"].at == TRUE + 10


def test_a_reassigned_turn_gets_its_true_time_too(store):
    hear(store, "early", unset(40))
    with store.transaction() as db:
        leaving = reassignment.leaving(db, ["early"])
        erasure.erase(db, [leaving[0].record])
        [moved] = reassignment.take_in(db, leaving)
    assert corrected(store, running(900))[moved.id].at == TRUE + 40
