"""The daemon's operations behind the page."""

from datetime import date

import pytest

from robotmem import RequestError
from robotmem.protocol import review
from tests.harness import texts


def send(person, operation, **fields):
    return person.daemon.client.send(operation(person=person.id, **fields))


def test_people_are_listed_until_they_are_purged(daemon, noor):
    def listed():
        return {person.id: (person.name, person.consent) for person in daemon.client.send(review.People()).people}

    noor.consent(enabled=False)
    assert listed()[noor.id] == ("Noor", False)
    noor.purge(scope="everything", confirm=True)
    assert noor.id not in listed()


def test_days_are_local_even_when_the_clocks_change(noor):
    # 25 October has 25 hours in Lisbon.
    moments = ["2026-10-24T23:59:59", "2026-10-25T00:00:00", "2026-10-25T23:59:59", "2026-10-26T00:00:00"]
    noor.observe(turns=[{"id": moment, "role": "user", "text": "Hm.", "at": moment} for moment in moments])
    days = send(noor, review.Timeline).days
    assert [(summary.day.day, summary.by_channel["robot"]) for summary in days] == [(26, 1), (25, 2), (24, 1)]
    long_day = send(noor, review.Browse, kinds=["turn"], first_day="2026-10-25", last_day="2026-10-25", ascending=True)
    assert [turn.id for turn in long_day.memories] == moments[1:3]


def test_the_timeline_pages_and_keeps_to_a_channel(noor):
    for day, channel in enumerate(["text", "robot", "text", "phone", "text"]):
        noor.on(day).says("Hm.", channel=channel)
    first = send(noor, review.Timeline, channel="text", limit=2)
    rest = send(noor, review.Timeline, channel="text", limit=2, last_day=first.next)
    assert [summary.day.day for summary in first.days + rest.days] == [5, 3, 1]
    assert (first.next, rest.next) == (date(2026, 6, 1), None)


def test_sources_lead_both_ways_and_include_the_robots_question(noor):
    noor.says("Hello.")
    noor.hears("Do you have any pets?")
    [turn] = noor.says("I have a tortoise called Bramble.")
    learned = send(noor.settled(), review.Sources, memory=turn).learned
    assert "Bramble" in texts(learned)
    turns = send(noor, review.Sources, memory=learned[0].id).turns
    assert texts(turns) == "Do you have any pets? | I have a tortoise called Bramble."


def test_a_fact_waits_until_it_is_approved(noor):
    send(noor, review.ApproveFirst, enabled=True)
    noor.says("I am allergic to sesame.")
    [waiting] = noor.settled().memories(status="pending")
    send(noor, review.ApproveFirst, enabled=False)
    stats = send(noor, review.Stats)
    assert (stats.by_status, [fact.key for fact in stats.core_facts]) == ({"pending": 1}, ["name"])
    assert [send(noor, review.Approve, ids=[waiting.id]).approved for _ in range(2)] == [1, 0]
    assert "sesame" in [fact.value for fact in send(noor, review.Stats).core_facts]


def test_recalls_explain_their_scores_and_go_with_an_erasure(noor):
    memory = noor.remember(text="Noor built a raft from barrels", at=noor.now).memory
    reply = noor.on(3).asks("Do you remember the raft that I built?")
    [recall] = send(noor, review.Recalls).recalls
    [offered] = recall.memories
    assert (recall.verdict, recall.elapsed_ms, offered.id) == ("recalled", reply.elapsed_ms, memory.id)
    assert sum(offered.explain.values()) == pytest.approx(offered.score, abs=0.02)
    noor.forget(ids=[memory.id])
    assert not send(noor, review.Recalls).recalls


def test_nothing_can_be_set_for_someone_who_was_purged(noor):
    noor.purge(scope="everything", confirm=True)
    with pytest.raises(RequestError, match="nothing is kept"):
        send(noor, review.ApproveFirst, enabled=True)
