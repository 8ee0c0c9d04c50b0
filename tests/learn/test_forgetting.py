"""Erasure, privacy and reassignment reach everything that was derived."""

import random

import pytest

from robotmem.protocol.envelope import RequestError
from tests.harness import texts


def everything(person):
    kept = [memory for status in ("active", "superseded", "expired") for memory in person.memories(None, status)]
    return f"{texts(kept)} {texts(person.memories('turn'))} {person.graph().model_dump_json()}"


def test_a_fact_takes_its_turns_and_the_replies_that_repeat_it(noor):
    gone = noor.says("My tutor is called Quillon.")
    gone += noor.hears("A tutor! How nice.")
    noor.says("I grow radishes.")
    noor.hears("Radishes are quick.")
    gone += noor.on(6).hears("Good morning. Are you seeing Quillon today, by any chance?")
    [fact] = [fact for fact in noor.memories("semantic") if "Quillon" in fact.text]
    before = everything(noor.settled())
    assert set(noor.forget(ids=[fact.id], dry_run=True).erased) == {fact.id, *gone}
    assert everything(noor) == before
    assert set(noor.forget(ids=[fact.id]).erased) == {fact.id, *gone}
    assert "Quillon" not in everything(noor.settled())
    assert texts(noor.memories("turn")) == "Radishes are quick. | I grow radishes."


def test_a_yes_takes_the_question_that_it_answered(noor):
    noor.hears("Are you scared of escalators?")
    noor.says("yes")
    noor.forget(ids=[fact.id for fact in noor.memories("semantic")])
    assert noor.memories("turn") == []


def test_a_name_that_a_pronoun_borrowed_goes_with_its_turn(noor):
    said = noor.says("I met my cousin Zoltan today.")
    noor.says("He breeds pigeons.")
    assert "Zoltan breeds pigeons" in everything(noor)
    noor.forget(ids=said)
    assert "Zoltan" not in everything(noor.settled())


def test_a_forgotten_name_survives_in_nothing_that_spoke_of_its_bearer(own_daemon):
    noor = own_daemon.person()
    said = noor.says("I saw my brother Zoltan today.")
    noor.says("He painted the shed today.", "We flew a kite.", "My brother plays chess.")
    noor.settled().forget(ids=said)
    assert "Noor's brother plays chess." in everything(noor.settled())
    assert own_daemon.files_holding("Zoltan") == []


def test_a_fact_that_another_turn_supports_loses_only_the_forgotten_words(noor):
    plain = noor.says("I play chess.")
    detailed = noor.on(1).says("I play chess with Zoltan.")
    assert noor.forget(ids=detailed).erased == detailed
    [fact] = noor.memories("semantic")
    assert (fact.text, fact.sources) == ("Noor plays chess.", plain)
    assert "Zoltan" not in everything(noor)


def test_forgetting_a_successor_restores_the_fact_before_it(noor):
    noor.says("I live in Porto.")
    noor.forget(ids=noor.on(1).says("I moved to Ghent."))
    assert texts(noor.memories("semantic")) == "Noor lives in Porto."
    assert noor.memories("turn", "superseded") == []


def test_a_summary_is_made_again_from_what_is_left(noor):
    said = noor.says("We visited Zoltan today.", "We flew a kite.", "We painted the shed.")
    noor.settled().forget(ids=said[:1])
    assert "Zoltan" not in everything(noor)
    [summary] = [memory for memory in noor.settled().memories() if memory.category == "summary"]
    assert summary.sources == said[1:]


def test_what_is_said_again_after_forgetting_is_learned_again(noor):
    noor.forget(ids=noor.says("I collect fossils."))
    noor.on(1).says("I collect fossils.")
    assert texts(noor.memories()) == "Noor collects fossils."


def test_purging_memories_leaves_only_turns_and_nothing_comes_back(noor):
    noor.says("My sister Ines goes to Birch Academy.", "We flew a kite.", "We painted the shed.")
    noor.settled().purge(scope="memories", confirm=True)
    noor.consent(enabled=True, name="Nora")
    noor.says("She plays chess.")
    assert noor.settled().memories() == []
    assert [node.type for node in noor.graph().nodes] == ["user"]
    assert len(noor.memories("turn")) == 4


def test_no_byte_is_left_in_a_store_that_has_been_much_rewritten(own_daemon):
    noor, chance = own_daemon.person(), random.Random(4)
    names = [f"Zq{''.join(chance.choices('bcdfghjklm', k=8))}" for _ in range(600)]
    forms = ["My cousin {} plays chess.", "I live in {}.", "We visited {} today.", "I was sad about {}."]
    said = []
    for day in range(6):
        said += noor.on(day).says(*(chance.choice(forms).format(name) for name in names[100 * day :][:100]))
    noor.settled()
    doomed = chance.sample(range(600), 150)
    for start in range(0, 150, 30):
        noor.forget(ids=[said[place] for place in doomed[start : start + 30]])
    assert own_daemon.files_holding(names[next(place for place in range(600) if place not in doomed)])
    assert [names[place] for place in doomed if own_daemon.files_holding(names[place][:9])] == []


def in_company(person, query):
    return texts(person.indexed().search(query=query, others_present=True).memories)


def test_a_secret_covers_its_fact_and_the_reply(noor):
    noor.says("I collect stickers.", "Please don't tell my dad, but I love Zoltan.")
    noor.hears("Zoltan is lucky.")
    assert "Zoltan" not in in_company(noor, "Zoltan")
    assert "stickers" in in_company(noor, "stickers")


def test_a_request_for_secrecy_reaches_back(noor):
    noor.says("I have a pen pal called Zoltan.")
    noor.hears("Zoltan sounds nice.")
    noor.says("That's a secret, okay")
    assert "Zoltan" not in in_company(noor, "Zoltan")


def test_a_mark_spreads_and_can_be_lifted(noor):
    said = noor.says("We visited Zoltan today.", "We flew a kite.")
    noor.hears("How was Zoltan?")
    noor.settled().edit(memory=said[0], private=True)
    assert "Zoltan" not in in_company(noor.settled(), "Zoltan")
    noor.edit(memory=said[0], private=False)
    assert not any(memory.private for memory in noor.memories() + noor.memories("turn"))


def test_a_persons_mark_outranks_what_learning_concluded(noor):
    noor.says("I sing at church.")
    [fact] = noor.memories("semantic")
    assert fact.private
    noor.edit(memory=fact.id, private=False)
    noor.consent(enabled=True, name="Nora")
    assert "church" in in_company(noor.settled(), "church")


def test_turns_move_with_their_privacy_and_can_move_back(daemon, noor):
    wim = daemon.person("Wim")
    said = noor.says("I collect fossils.")
    noor.hears("Fossils are old.")
    noor.edit(memory=said[0], private=True)
    assert [noor.reassign(ids=said, to=wim.id).moved for _ in range(2)] == [1, 0]
    assert "ossils" not in everything(noor)
    assert [(fact.text, fact.private) for fact in wim.memories()] == [("Wim collects fossils.", True)]
    wim.reassign(ids=said, to=noor.id)
    assert texts(noor.memories()) == "Noor collects fossils."


def test_a_refused_reassignment_moves_nothing(daemon, noor):
    said = noor.says("I collect fossils.")
    wim, [fact] = daemon.person("Wim"), noor.memories()
    for ids, to, code in [
        (said, "a stranger", "no_consent"),
        (said, noor.id, "bad_request"),
        ([*said, fact.id], wim.id, "bad_request"),
        ([*said, "unknown"], wim.id, "not_found"),
    ]:
        with pytest.raises(RequestError) as refusal:
            noor.reassign(ids=ids, to=to)
        assert refusal.value.code == code
    assert (noor.memories(), wim.memories("turn")) == ([fact], [])


def test_rewording_leaves_no_old_words_even_while_consent_is_off(own_daemon):
    noor = own_daemon.person()
    kept = noor.remember(text="Noor's cousin Zoltan plays chess.").memory
    noor.consent(enabled=False)
    noor.edit(memory=kept.id, text="Noor's cousin plays chess.")
    assert own_daemon.files_holding("Zoltan") == []
