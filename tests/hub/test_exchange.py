"""The sync protocol, as any replica meets it."""

from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime
from itertools import permutations

import pytest

from robotmem.protocol.changes import PAGE_CHANGES, Mark, Source
from robotmem.protocol.envelope import MAX_REQUEST_BYTES
from robotmem.sync.hub_client import HubRefused
from tests.harness import at
from tests.hub.harness import Reader, turn


def said(id, text, **fields):
    return Source(**{"id": id, "role": "user", "text": text, "at": at()} | fields)


def test_what_a_replica_offers_is_not_sent_back(account):
    reader = Reader(account)
    assert reader.exchange(sources=[said("a", "Hello.")], erased=["b"]).changes.count == 0
    assert reader.exchange().changes.count == 0
    assert list(account.held()) == ["a"]


def test_an_exchange_with_nothing_new_keeps_the_version(account):
    reader = Reader(account)
    offered = {"sources": [said("a", "Hello.")], "erased": ["b"], "sealed": ["a"]}
    assert reader.exchange(**offered).version == reader.exchange(**offered).version == reader.exchange().version


def test_statements_overtake_a_backlog_of_sources(account):
    account.post(*(turn(f"t{n}", "Hello.") for n in range(500)))
    reader = Reader(account)
    first = reader.exchange()
    assert (len(first.changes.sources), first.remaining) == (PAGE_CHANGES, 500 - PAGE_CHANGES)
    account.forget("t0")
    second = reader.exchange()
    assert second.changes.erased == ["t0"]
    rest = [source.id for page in (second.changes, *reader.pages()) for source in page.sources]
    assert rest == [f"t{n}" for n in range(PAGE_CHANGES, 500)]


def test_the_largest_turns_come_in_pages_that_fit_a_request_to_the_daemon(account):
    for n in range(6):
        account.post(turn(f"t{n}", "\x01" * 31_999 + "x")).raise_for_status()
    pages = list(Reader(account).pages())
    assert sum(page.count for page in pages) == 6
    assert max(len(page.model_dump_json().encode()) for page in pages) < MAX_REQUEST_BYTES / 2


def test_the_same_version_wins_in_any_order_and_the_loser_is_told(hub):
    versions = said("a", "Zebra."), said("a", "Apple.", revision=1), said("a", "Apple.", revision=1, at=at(1))
    for order in permutations(versions):
        account = hub.account()
        reader = Reader(account)
        for version in order:
            reader.exchange(sources=[version])
        assert reader.exchange(sources=[versions[0]]).changes.sources == [versions[2]]


def test_on_a_tie_the_private_mark_wins(account):
    reader = Reader(account)
    private, public = (Mark(id="a", private=private, revision=1) for private in (True, False))
    reader.exchange(marks=[private])
    assert reader.exchange(marks=[public]).changes.marks == [private]


def test_a_replicas_erasure_takes_the_replies_and_edits_that_it_had_not_seen(account):
    edited = said("m:1", "Noor sleepwalks.", origin="edited", kind="semantic", sources=["a"])
    account.post(turn("a", "I sleepwalk on Sundays."), turn("b", "You sleepwalk on Sundays?", role="assistant"))
    reader = Reader(account)
    reader.exchange(sources=[edited])
    assert reader.exchange(erased=["a"]).changes.erased == ["b", "m:1"]
    assert reader.exchange(sources=[edited.model_copy(update={"id": "m:2"})]).changes.erased == ["m:2"]
    assert account.held() == {}


def test_a_replica_that_missed_a_withdrawal_must_hear_of_it_first(account):
    reader = Reader(account)
    account.consent(False)
    account.consent(True)
    assert reader.exchange(sources=[said("a", "Hello.")]).outcome == "behind"
    assert account.held() == {}
    assert reader.exchange(sources=[said("a", "Hello.")]).outcome == "accepted"


def test_without_consent_only_statements_travel(account):
    account.post(turn("a", "Hello."), turn("b", "Goodbye."))
    account.consent(False)
    reader = Reader(account)
    with pytest.raises(HubRefused, match="memory is off"):
        reader.exchange(sources=[said("c", "Hello?")])
    assert reader.exchange(erased=["a"]).changes.count == 0
    account.consent(True)
    assert [source.id for source in reader.exchange().changes.sources] == ["b"]


def test_an_older_epoch_is_dropped_and_a_newer_one_erases(account):
    stale, purging = Reader(account), Reader(account)
    account.post(turn("a", "Hello."))
    purging.standing = purging.standing.purged(datetime.now(UTC))
    purging.exchange()
    account.consent(True)
    assert stale.exchange(sources=[said("b", "Hello.")]).outcome == "start"
    assert account.held() == {}


def test_a_restored_hub_is_noticed_even_once_it_has_passed_the_old_cursor(hub, account):
    reader = Reader(account)
    backup = hub.backup()
    reader.exchange(sources=[said("a", "Hello.")])
    hub.restore(backup)
    account.post(turn("b", "One."), turn("c", "Two."))
    assert reader.exchange().outcome == "start"
    assert [source.id for source in reader.exchange().changes.sources] == ["b", "c"]


def test_a_reader_skips_nothing_while_writers_race_through_two_processes(account):
    def write(writer):
        for n in range(25):
            batch = (turn(f"{writer}-{n}-{place}", "Hello.") for place in range(1 + 9 * (writer % 3)))
            account.post(*batch, process=n % 2).raise_for_status()

    reader, seen = Reader(account), []
    with ThreadPoolExecutor(6) as pool:
        writers = [pool.submit(write, writer) for writer in range(6)]
        while not all(writer.done() for writer in writers):
            seen += reader.exchange().changes.sources
    assert [writer.exception() for writer in writers] == [None] * 6
    seen += [source for page in reader.pages() for source in page.sources]
    assert len(seen) == len({source.id for source in seen}) == 25 * 2 * (1 + 10 + 19)


def test_a_forget_that_races_with_retries_always_holds(account):
    with ThreadPoolExecutor(6) as pool:
        calls = [
            call
            for n in range(30)
            for call in (
                pool.submit(account.post, turn(f"t{n}", "Hello."), process=1),
                pool.submit(account.forget, f"t{n}"),
            )
        ]
    assert all(call.result().is_success for call in calls)
    assert account.held() == {}


def test_a_long_poll_hears_of_a_write_through_another_process(account):
    client = account.client()
    before = client.people()
    assert client.people(before.tag, wait=0.2) == before
    with ThreadPoolExecutor() as pool:
        waiting = pool.submit(client.people, before.tag, 50)
        account.post(turn("a", "Hello."))
        assert waiting.result().versions[account.id] != before.versions[account.id]
