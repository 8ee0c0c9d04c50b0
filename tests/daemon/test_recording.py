"""consent, observe and remember."""

from datetime import UTC, date, datetime
from uuid import uuid4

import pytest

from robotmem.store.files import store_path
from tests.daemon.wire import refused
from tests.harness import ZONE, Person, at, texts


def turn(id, text, **fields):
    return {"id": id, "role": "user", "text": text} | fields


def kept(person):
    return {memory.id: memory for memory in person.memories("turn")}


def test_nothing_is_kept_for_a_guest(daemon):
    guest = Person(daemon, uuid4().hex)
    with refused("no_consent"):
        guest.says("I collect zqbuttons")
    with refused("no_consent"):
        guest.remember(text="Collects zqbuttons")
    guest.prefetch(text="my zqbuttons")
    guest.reindex()
    assert guest.asks("my zqbuttons").verdict == "off"
    assert guest.search(query="zqbuttons").memories == guest.memories() == []
    assert guest.purge(scope="memories", confirm=True).erased == 0
    assert guest.status().consent is False
    assert not store_path(daemon.data, guest.id).exists()
    assert daemon.files_holding("zqbuttons") == []


def test_someone_who_declines_is_not_named(daemon):
    Person(daemon, uuid4().hex).consent(enabled=False, name="Zqelspeth")
    assert daemon.files_holding("Zqelspeth") == []


def test_since_moves_only_when_consent_is_switched(noor):
    first = noor.consent(enabled=True).since
    assert noor.consent(enabled=True, name="Nora").since == first
    assert noor.consent(enabled=False).since > first
    assert (noor.status().name, noor.status().timezone) == ("Nora", ZONE)


def test_withdrawing_hides_what_was_kept_and_still_lets_it_be_reviewed(noor):
    [said, other] = noor.says("My tortoise sleeps in a shoebox", "It rained")
    noor.consent(enabled=False)
    with refused("no_consent"):
        noor.says("More")
    assert noor.asks("Where does my tortoise sleep?").verdict == "off"
    assert "shoebox" in texts(noor.search(query="tortoise").memories)
    assert other in noor.forget(ids=[other]).erased
    noor.consent(enabled=True)
    assert list(kept(noor)) == [said]


@pytest.mark.parametrize("id", ["../../outside", "a/b", ".", "名前 🦊", "x" * 128, "nul\0byte", "'; --"])
def test_any_id_names_one_person_and_no_path(daemon, id):
    person = daemon.person(id=id)
    person.says(f"Hello from {id}")
    assert texts(person.memories("turn")) == f"Hello from {id}"
    assert {path.name for path in daemon.data.iterdir()} == {"people", "lock", "reserve"}


def test_people_share_nothing_even_ids_that_differ_only_by_case(daemon):
    lower, upper = daemon.person(id="twin"), daemon.person(id="TWIN")
    lower.observe(turns=[turn("1", "I play the oboe")])
    upper.observe(turns=[turn("1", "I play the drums")])
    assert "oboe" not in texts(upper.search(query="oboe").memories)


@pytest.mark.parametrize("text", ['"a" OR b* NEAR(', "100%_\\", "nul\0byte", " padded\r\n", "😀 שלום", "long " * 6400])
def test_a_turn_comes_back_exactly(noor, text):
    id = text[:20]
    noor.observe(turns=[turn(id, text)])
    assert kept(noor.indexed())[id].text == text
    assert id in noor.forget(ids=[id]).erased
    assert kept(noor) == {}


def test_an_acknowledged_turn_is_found_by_keyword_at_once(noor):
    noor.says(*(f"Filler sentence {n}" for n in range(200)), "I saw a capybara")
    assert "capybara" in noor.search(query="capybara", limit=1).memories[0].text


def test_observe_counts_what_it_did(noor):
    batch = [turn("a", "One"), turn("a", "One"), turn("b", " \n"), turn("c", "{}", role="tool")]
    first, second = noor.observe(turns=batch), noor.observe(turns=batch)
    assert (first.stored, first.duplicates, first.skipped) == (1, 1, 2)
    assert (second.stored, second.duplicates, second.skipped) == (0, 2, 2)


def test_a_conflict_refuses_the_whole_batch(noor):
    noor.observe(turns=[turn("a", "One")])
    with refused("conflict", "'a'"):
        noor.observe(turns=[turn("b", "A walrus"), turn("a", "Other words")])
    assert texts(noor.memories("turn")) == "One"
    assert "walrus" not in texts(noor.search(query="walrus").memories)


def test_a_revision_replaces_the_words_and_keeps_what_it_does_not_restate(noor, daemon):
    noor.observe(turns=[turn("a", "I like zqpears", at=at(3), speaker="Noor B", conversation="c")])
    noor.settled()
    assert noor.observe(turns=[turn("a", "I like bears", revision=2)]).stored == 1
    assert noor.observe(turns=[turn("a", "I like chairs", revision=1)]).duplicates == 1
    revised = kept(noor)["a"]
    assert (revised.text, revised.at, revised.speaker, revised.conversation) == ("I like bears", at(3), "Noor B", "c")
    assert daemon.files_holding("zqpear") == []


def test_times_are_read_in_the_persons_zone(noor):
    before = datetime.now(UTC)
    noor.observe(turns=[turn("naive", "I swam yesterday", at="2026-06-10T00:30:00"), turn("now", "Hello")])
    turns = kept(noor)
    assert turns["naive"].at.isoformat() == "2026-06-10T00:30:00+01:00"
    assert turns["naive"].happened == (date(2026, 6, 9), date(2026, 6, 9))
    assert before <= turns["now"].at <= datetime.now(UTC)


def test_half_an_hour_of_silence_or_another_channel_starts_a_conversation(noor):
    moments = {"a": (9, "robot"), "b": (9.4, "robot"), "c": (9.8, "robot"), "d": (10.4, "robot"), "e": (9.1, "text")}
    noor.observe(turns=[turn(id, "Hi", at=at(0, hour), channel=channel) for id, (hour, channel) in moments.items()])
    a, b, c, d, e = (kept(noor)[id].conversation for id in moments)
    assert a == b == c
    assert len({a, d, e}) == 3


def test_remember_keeps_the_words_and_a_key_makes_a_retry_safe(noor):
    memory = noor.remember(text="Afraid of  geese!", kind="emotional", key="k").memory
    assert (memory.text, memory.kind, memory.origin) == ("Afraid of  geese!", "emotional", "explicit")
    assert noor.remember(text="Afraid of  geese!", kind="emotional", key="k").memory.id == memory.id
    assert noor.remember(text="Afraid of  geese!", kind="emotional").memory.id != memory.id
    with refused("conflict", "key"):
        noor.remember(text="Something else", key="k")


def test_a_retry_undoes_neither_an_edit_nor_a_forgetting(noor):
    id = noor.remember(text="Wears size 3", key="k").memory.id
    noor.edit(memory=id, text="Wears size 4")
    assert noor.remember(text="Wears size 3", key="k").memory.text == "Wears size 4"
    noor.forget(ids=[id])
    with refused("conflict", "forgotten"):
        noor.remember(text="Wears size 3", key="k")


def test_a_reply_that_drew_on_a_turn_is_not_kept_once_that_is_forgotten(noor):
    [said] = noor.says("I swallowed a marble")
    noor.forget(ids=[said])
    late = turn("late", "You swallowed a marble?", role="assistant", used=[said])
    assert noor.observe(turns=[late]).skipped == 1
    assert kept(noor) == {}
