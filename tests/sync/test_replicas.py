"""What travels between robots, and by which rules."""

from contextlib import closing
from datetime import UTC, datetime, timedelta
from uuid import uuid4

import pytest

from robotmem.daemon.learning import MOST_LIVE_TURNS
from robotmem.protocol.changes import PAGE_CHANGES, Source
from robotmem.protocol.sync import SyncApply
from robotmem.store import records
from robotmem.store.database import Store
from tests.harness import ZONE, at, texts
from tests.hub.harness import Reader, turn
from tests.sync.harness import Replica, sync


def says_now(replica, text):
    replica.observe(turns=[{"id": uuid4().hex, "role": "user", "text": text}])


def test_every_field_of_a_turn_and_the_profile_travel(account, home, away):
    [said] = home.says("The ferry was cancelled.", speaker="Noor", confidence=0.75, channel="phone")
    [reply] = home.hears("What a pity.", used=[said])
    kept = home.remember(text="Never mention spiders.", kind="self").memory
    home.consent(enabled=True, name="Nour", timezone="Asia/Amman")
    assert (home.sync().sent, away.sync().received) == (3, 3)
    fields = {"id", "kind", "origin", "text", "at", "role", "speaker", "channel", "conversation", "confidence"}
    for id in (said, reply, kept.id):
        assert away.kept()[id].model_dump(include=fields) == home.kept()[id].model_dump(include=fields)
    assert account.held()[reply].used == [said]
    assert (away.status().name, away.status().timezone) == ("Nour", "Asia/Amman")
    assert [(tally.sent, tally.received) for tally in (away.sync(), home.sync())] == [(0, 0), (0, 0)]


def test_edits_made_apart_end_the_same_and_leave_no_old_words(account, home, away):
    account.post(turn("a", "I like pomelos."))
    sync(home, away)
    home.edit(memory="a", text="I like quinces.")
    away.edit(memory="a", text="I like damsons.")
    sync(home, away, home)
    assert home.words() == away.words() == ["I like quinces."]
    for word in ("pomelo", "damson"):
        assert away.daemon.files_holding(word) == account.hub.places_holding(word) == []


def test_an_edit_made_during_an_exchange_is_not_lost(account, home):
    [id] = home.says("First wording.")
    page = home.offer()
    answer = home.hub.exchange(home.id, page.offer)
    home.edit(memory=id, text="Second wording.")
    home.daemon.client.send(SyncApply(person=home.id, basis=page.basis, receipt=page.receipt, answer=answer))
    home.sync()
    assert account.held()[id].text == "Second wording."


def test_an_answer_that_arrives_after_a_purge_is_not_applied(account, home):
    account.post(turn("a", "Hello."))
    page = home.offer()
    answer = home.hub.exchange(home.id, page.offer)
    home.purge(scope="everything", confirm=True)
    home.consent(enabled=True)
    home.daemon.client.send(SyncApply(person=home.id, basis=page.basis, receipt=page.receipt, answer=answer))
    assert home.words() == []


def test_a_mark_is_in_force_before_its_turn_arrives_and_can_be_lifted(home, newcomer):
    [id] = home.says("The key is under the mat.")
    home.edit(memory=id, private=True)
    sync(home, newcomer)
    assert newcomer.kept()[id].private
    newcomer.edit(memory=id, private=False)
    sync(newcomer, home)
    assert not home.kept()[id].private


def test_erasures_and_marks_leave_before_a_backlog(home):
    ids = home.says(*["Hello."] * (PAGE_CHANGES + 50))
    home.forget(ids=[ids[-1]])
    home.edit(memory=ids[-2], private=True)
    changes = home.offer().offer.changes
    assert (changes.erased, [mark.id for mark in changes.marks]) == ([ids[-1]], [ids[-2]])
    assert home.status().sync.backlog == PAGE_CHANGES + 51


def test_a_withdrawal_beats_a_grant_that_did_not_know_of_it(account, home, away):
    away.consent(enabled=False)
    home.consent(enabled=False)
    home.consent(enabled=True)
    sync(home, away, home)
    assert not home.status().consent
    assert account.post(turn("a", "Hello.")).status_code == 403
    home.consent(enabled=True)
    sync(home, away)
    assert away.status().consent


def test_news_of_a_withdrawal_erases_unsent_turns_dated_after_it_or_not_at_all(account, home):
    tomorrow = datetime.now(UTC) + timedelta(days=1)
    [sent] = home.says("Already sent.", at=tomorrow)
    home.sync()
    home.edit(memory=sent, text="Sent, and then edited.")
    says_now(home, "Said in time.")
    home.says("Undated, about medlars.", at=datetime(1970, 1, 1, 0, 1, tzinfo=UTC))
    account.consent(False)
    says_now(home, "Too late, about loquats.")
    home.sync()
    assert home.words() == ["Said in time.", "Sent, and then edited."]
    assert [source.text for source in account.held().values()] == []
    assert account.hub.places_holding("Said in time") == home.daemon.files_holding("loquat") == []
    account.consent(True)
    home.sync()
    assert sorted(source.text for source in account.held().values()) == home.words()


def test_a_new_robot_is_sent_nothing_while_consent_is_off(account, newcomer):
    account.consent(True, name="Wilhelmina")
    account.post(turn("a", "I collect snowglobes."))
    account.consent(False)
    newcomer.sync()
    assert newcomer.daemon.files_holding("snowglobe") == newcomer.daemon.files_holding("Wilhelmina") == []
    newcomer.consent(enabled=True)
    newcomer.sync()
    assert (newcomer.words(), newcomer.status().name) == (["I collect snowglobes."], "Wilhelmina")


def test_a_new_robot_keeps_its_turns_after_a_purge_and_a_withdrawal_that_came_before_it(account, newcomer):
    account.delete()
    account.consent(False)
    account.consent(True)
    newcomer.consent(enabled=True)
    says_now(newcomer, "Nice to meet you.")
    newcomer.sync()
    assert newcomer.words() == [source.text for source in account.held().values()] == ["Nice to meet you."]


def test_a_robot_that_never_synced_still_obeys_a_later_purge(account, newcomer):
    newcomer.consent(enabled=True)
    says_now(newcomer, "Nice to meet you.")
    account.delete()
    account.consent(True)
    newcomer.sync()
    assert newcomer.words() == list(account.held()) == []
    assert newcomer.status().consent


def test_a_purge_on_a_robot_that_holds_nothing_reaches_everywhere(account, home, newcomer):
    account.delete()
    account.consent(True)
    account.post(turn("a", "I fear escalators."))
    home.sync()
    newcomer.purge(scope="everything", confirm=True)
    sync(newcomer, home)
    assert not home.status().consent
    assert home.daemon.files_holding("escalator") == account.hub.places_holding("escalator") == []


def test_a_purge_made_on_both_sides_does_not_erase_what_came_after_both(account, home):
    home.purge(scope="everything", confirm=True)
    account.delete()
    account.consent(True)
    account.post(turn("a", "A fresh start."))
    home.sync()
    assert home.words() == ["A fresh start."]


def test_a_restored_hub_is_refilled_and_told_again_what_was_erased(hub, account, home, away):
    account.post(turn("a", "I cheated at backgammon."))
    backup = hub.backup()
    account.post(turn("b", "A text that only the robot has now."))
    home.sync()
    home.forget(ids=["a"])
    home.says("Said after the backup.")
    home.sync()
    hub.restore(backup)
    sync(away, home, away)
    assert away.words() == home.words() == ["A text that only the robot has now.", "Said after the backup."]
    assert hub.places_holding("backgammon") == away.daemon.files_holding("backgammon") == []


def test_a_purge_on_a_restored_hub_is_not_mistaken_for_the_one_it_lost(hub, account, home):
    backup = hub.backup()
    account.delete()
    account.consent(True)
    account.post(turn("a", "Between two purges."))
    home.sync()
    hub.restore(backup)
    account.delete()
    account.consent(True)
    home.sync()
    assert home.words() == list(account.held()) == []


def test_a_restored_robot_gets_back_its_own_turns_and_erasures(account, home):
    [erased] = home.says("I broke the barometer.")
    backup = home.backup()
    home.says("Said after the backup.")
    home.forget(ids=[erased])
    home.sync()
    home.restore(backup)
    assert home.words() == ["I broke the barometer."]
    home.sync()
    assert home.words() == [source.text for source in account.held().values()] == ["Said after the backup."]
    assert home.daemon.files_holding("barometer") == []


def test_a_robot_that_lost_its_store_is_refilled(account, home):
    account.delete()
    account.consent(True, name="Noor", timezone=ZONE)
    home.sync()
    home.says(*(f"Line {n}." for n in range(PAGE_CHANGES + 1)))
    home.sync()
    before = home.words()
    home.restore(None)
    home.sync()
    assert (home.words(), home.status().name) == (before, "Noor")


@pytest.mark.parametrize("wrong", [at(-9000), at(9000)])
def test_a_corrected_time_travels_without_a_new_revision(home, away, wrong):
    [id] = home.says("Good morning.", at=wrong)
    sync(home, away)
    home.daemon.stop()
    with closing(Store(home.path)) as store, store.transaction() as db:
        records.update(db, records.require(db, id).row, at=at(3).timestamp())
    home.daemon.start()
    sync(home, away, home)
    assert home.kept()[id].at == away.kept()[id].at == at(3)


def test_no_store_is_made_for_someone_whom_neither_side_knows(hub, robots):
    nobody = Replica(robots[0], hub.account(consent=False))
    nobody.sync()
    assert not nobody.path.exists()


def test_status_shows_the_backlog_and_the_last_success(newcomer):
    assert newcomer.status().sync is None
    newcomer.sync()
    first = newcomer.status().sync
    newcomer.says("One.", "Two.")
    assert (newcomer.status().sync.backlog, newcomer.status().sync.last_success) == (2, first.last_success)
    newcomer.sync()
    assert newcomer.status().sync.backlog == 0
    assert newcomer.status().sync.last_success > first.last_success


def test_a_sync_with_nothing_new_writes_nothing(hub, home):
    def written():
        files = [*home.path.parent.glob(f"{home.path.name}*"), *hub.data.iterdir()]
        return {file.name: file.stat().st_mtime_ns for file in files if not file.name.endswith("-shm")}

    home.settled()
    before, first = written(), home.status().sync.last_success
    home.sync()
    assert written() == before
    assert home.status().sync.last_success > first


def test_a_backends_forget_takes_a_reply_that_the_robot_has_not_sent(hub, account, home, away):
    account.post(turn("a", "I swallowed a marble at recess."))
    home.sync()
    home.hears("You swallowed a marble at recess?", channel="text")
    account.forget("a")
    sync(home, away)
    assert home.words() == away.words() == []
    assert hub.places_holding("marble") == home.daemon.files_holding("marble") == []


def learned_fact(replica):
    [fact] = replica.settled().memories("semantic")
    return fact


def test_an_edited_memory_replaces_the_one_learned_elsewhere_and_goes_with_its_turn(account, home, away):
    [said] = home.says("I am allergic to hazelnuts.")
    sync(home, away)
    assert learned_fact(home).id == learned_fact(away).id
    home.edit(memory=learned_fact(home).id, text="Noor is allergic to pecans.")
    sync(home, away)
    fact = learned_fact(away)
    assert (fact.text, fact.origin, fact.sources) == ("Noor is allergic to pecans.", "edited", [said])
    account.forget(said)
    away.sync()
    assert away.daemon.files_holding("pecans") == account.hub.places_holding("pecans") == []


def test_an_edited_memory_that_arrives_before_its_turn_is_tied_to_it_later(account, home):
    edited = Source(id="m:1", origin="edited", kind="semantic", role="user", text="Noor rows.", at=at(), sources=["a"])
    Reader(account).exchange(sources=[edited])
    home.sync()
    account.post(turn("a", "Splash."))
    home.sync()
    assert home.kept()["m:1"].sources == ["a"]


def test_a_purge_of_memories_seals_the_turns_on_every_robot(home, away, newcomer):
    home.says("I am allergic to hazelnuts.")
    home.remember(text="The dentist is on Elm Street.")
    sync(home, away)
    assert away.settled().memories()
    home.purge(scope="memories", confirm=True)
    sync(home, away, newcomer)
    for replica in (away, newcomer):
        assert (replica.settled().memories(), replica.words()) == ([], ["I am allergic to hazelnuts."])


def test_a_memory_reworded_elsewhere_leaves_no_old_words_even_before_it_is_read_again(home, away):
    kept = home.remember(text="Noor's cousin Bartholomew plays chess.").memory
    sync(home, away)
    away.settled()
    home.edit(memory=kept.id, text="Noor's cousin plays chess.")
    home.says(*["Hello."] * (MOST_LIVE_TURNS + 1))  # so that the page is a backlog
    sync(home, away)
    away.consent(enabled=False)
    assert away.daemon.files_holding("Bartholomew") == []


def test_a_secret_stays_private_on_a_new_robot_when_the_request_for_secrecy_is_forgotten(home, newcomer):
    secret, request = home.says("I hid the trumpet in the attic.", "Don't tell anyone.")
    home.forget(ids=[request])
    sync(home, newcomer)
    assert newcomer.settled().kept()[secret].private
    newcomer.edit(memory=secret, private=False)
    sync(newcomer, home)
    assert not home.kept()[secret].private


def test_a_secret_stays_private_on_a_new_robot_after_a_purge_of_memories(home, newcomer):
    _, secret = home.says("Can I tell you a secret?", "I hid the trumpet in the attic.")
    home.purge(scope="memories", confirm=True)
    sync(home, newcomer)
    assert newcomer.settled().kept()[secret].private


def test_a_reassigned_secret_is_private_on_the_other_robots(home, away):
    sibling = home.daemon.person("Wim")
    secret, _ = sibling.says("I hid the trumpet in the attic.", "Don't tell anyone.")
    sibling.reassign(ids=[secret], to=home.id)
    sync(home, away)
    assert away.settled().kept()[secret].private


def test_a_summary_stops_quoting_an_episode_that_was_reworded(home, away):
    home.says("We picked cherries today.", "We flew a kite.", "We painted the shed.")
    sync(home, away)
    away.settled()
    [episode] = [it for it in home.settled().memories() if "cherries" in it.text and it.category != "summary"]
    home.edit(memory=episode.id, text="Noor picked plums.")
    sync(home, away)
    for replica in (home, away):
        assert "cherries" not in texts(replica.settled().memories())
        [summary] = [it for it in replica.memories() if it.category == "summary"]
        assert "kite" in summary.text
