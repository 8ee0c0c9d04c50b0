"""How memories merge, change and end, in a running daemon."""

from datetime import date
from itertools import permutations

import pytest

from robotmem.protocol.learning import Audit
from robotmem.protocol.review import Approve, ApproveFirst
from tests.harness import Daemon, texts, wait_until


def facts(person, status="active"):
    return texts(person.memories("semantic", status))


def test_a_live_turn_is_learned_before_observe_replies(noor):
    said = noor.says("Remember that my bus is the 42.", channel="text")
    [fact] = noor.memories("semantic")
    assert (fact.text, fact.sources, fact.channel, fact.origin) == ("Noor's bus is the 42.", said, "text", "learned")
    assert fact.importance == 0.9


def test_neither_the_robot_nor_a_doubtful_transcript_yields_a_fact(noor):
    noor.hears("I collect thimbles.")
    noor.says("I collect otters.", confidence=0.3)
    assert noor.settled().memories() == []


def test_a_guests_words_stay_the_guests(noor):
    noor.says("I live in Porto.")
    noor.says("I live in Ghent.", speaker="Wim")
    assert facts(noor) == "Wim lives in Ghent. | Noor lives in Porto."
    assert [fact.value for fact in noor.asks("hello").core_facts if fact.key == "home"] == ["Porto"]


@pytest.mark.parametrize(
    ("first", "again"),
    [
        ("I'm allergic to kiwis.", "i have a kiwi allergy"),
        ("I work as a baker.", "I'm a baker."),
        ("my cat is called smudge", "I've got a cat named Smudge."),
        ("I love chess.", "I'm really into chess."),
        ("I play hockey.", "I play hockey on Saturdays."),
    ],
)
def test_other_wordings_of_a_fact_merge(noor, first, again):
    said = noor.says(first) + noor.on(3).says(again)
    [fact] = noor.memories("semantic")
    assert fact.sources == said
    assert fact.confidence > 0.9


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("I live in Porto.", "We moved to Norway."),
        ("i work at the library", "i got a new job at the aquarium"),
        ("I'm eight.", "I turned nine."),
        ("My favourite colour is red.", "Green is my favourite colour."),
        ("I love olives.", "I hate olives."),
        ("I play the oboe.", "I don't play the oboe any more."),
        ("I row for the town club.", "I quit the club."),
        ("I have a hamster called Nib.", "My hamster died."),
        ("I have two ducks.", "I have three ducks."),
        ("My teacher is Mr Hale.", "My teacher is Ms Osei."),
        ("My sister Ines lives in Faro.", "My sister moved to Braga."),
        ("My dog is called Bruno.", "No, my dog is called Juno."),
        ("My audition is on Thursday.", "My audition is on Friday now."),
    ],
)
def test_a_later_fact_supersedes_the_one_it_contradicts(noor, old, new):
    [turn] = noor.says(old)
    before = noor.memories("semantic")[-1]
    noor.on(1).says(new)
    assert [fact.id for fact in noor.memories("semantic", "superseded")] == [before.id]
    assert [memory.id for memory in noor.memories("turn", "superseded")] == [turn]


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("I live in Porto.", "I live in Portugal."),
        ("I live in Porto.", "I live in a flat."),
        ("I live in Porto.", "My brother lives in Ghent."),
        ("I live in Porto.", "I'm living in Faro this week."),
        ("I work at the library.", "I work at night."),
        ("I work at the library.", "I also work at the zoo."),
        ("I go to Birch Academy.", "I go to dance school."),
        ("I like hot dogs.", "I don't like dogs."),
        ("I have a duck called Puddle.", "I have a duck called Splash."),
        ("My friend lives in Faro.", "My friend lives in Braga."),
    ],
)
def test_facts_that_can_both_hold_both_stay(noor, one, other):
    noor.says(one)
    noor.on(1).says(other)
    assert len(noor.memories("semantic")) == 2


def test_the_order_of_arrival_changes_nothing(daemon):
    history = [(0, "I live in Porto."), (5, "I moved to Ghent."), (9, "I live in Ghent."), (20, "We moved to Turin.")]
    outcomes = set()
    for order in permutations(history):
        noor = daemon.person()
        for day, text in order:
            noor.observe(turns=[{"id": f"day-{day}", "role": "user", "text": text, **noor.on(day).moment()}])
        kept = [fact for status in ("active", "superseded") for fact in noor.memories("semantic", status)]
        outcomes.add(tuple((fact.id, fact.status, fact.text, *fact.sources) for fact in kept))
    [outcome] = outcomes
    assert [fact[1:] for fact in outcome] == [
        ("active", "Noor's household moved to Turin.", "day-20"),
        ("superseded", "Noor lives in Ghent.", "day-5", "day-9"),
        ("superseded", "Noor lives in Porto.", "day-0"),
    ]


def test_a_fact_said_again_after_a_change_is_current_again(noor):
    for day, text in enumerate(["I like peas.", "I don't like peas.", "I like peas."]):
        noor.on(day).says(text)
    assert (facts(noor), facts(noor, "superseded")) == ("Noor likes peas.", "Noor does not like peas.")


def test_a_joke_taken_back_leaves_the_old_fact_standing(noor):
    noor.says("I live in Porto.")
    noor.on(1).says("I live in Narnia.", "haha just kidding")
    assert (facts(noor), facts(noor, "superseded")) == ("Noor lives in Porto.", "")


def test_a_revised_transcript_replaces_what_was_learned(noor):
    turn = {"id": "t", "role": "user", "text": "I keep geese.", **noor.moment()}
    noor.observe(turns=[turn])
    noor.observe(turns=[turn | {"text": "I keep keys.", "revision": 1}])
    assert facts(noor) == "Noor keeps keys."


def test_a_new_request_replaces_its_opposite(noor):
    noor.says("Call me Skipper.")
    noor.on(2).says("Stop calling me Skipper.")
    assert texts(noor.memories("self")) == "Noor asked the robot to stop calling them Skipper."


def test_a_fact_expires_at_the_end_of_its_last_local_day(noor):
    noor.says("I'm staying with my cousins until Friday.")
    assert "until 5 June 2026" in facts(noor.on(4, hour=23.9))
    assert facts(noor.on(5, hour=0.1)) == ""
    assert (noor.consolidate(at=noor.now).expired, noor.consolidate(at=noor.now).expired) == (1, 0)
    assert "cousins" in facts(noor.on(2))


def test_an_edit_is_never_overwritten(noor):
    said = noor.says("I live in Bath.")
    [fact] = noor.memories("semantic")
    noor.edit(memory=fact.id, text="Noor lives in Barth.")
    noor.consent(enabled=True, name="Noor Haddad")
    said += noor.on(1).says("I live in Bath.")
    [edited] = noor.settled().memories("semantic")
    assert (edited.id, edited.text, edited.origin, edited.sources) == (fact.id, "Noor lives in Barth.", "edited", said)
    assert [fact.value for fact in noor.asks("hello").core_facts if fact.key == "home"] == ["Barth"]


def test_an_edit_that_takes_back_a_change_restores_the_fact_before_it(noor):
    noor.says("I live in Porto.")
    noor.on(1).says("I moved to Ghent.")
    noor.edit(memory=noor.memories("semantic")[0].id, text="Noor visited Ghent.")
    assert facts(noor) == "Noor visited Ghent. | Noor lives in Porto."


def test_an_explicit_memory_keeps_its_words_and_can_be_superseded(noor):
    noor.remember(text="Lives in Porto", at=noor.now)
    noor.on(3).says("I moved to Ghent.")
    assert facts(noor, "superseded") == "Lives in Porto"


def test_a_new_name_reaches_what_was_learned(noor):
    noor.says("I collect fossils.")
    noor.consent(enabled=True, name="Nora")
    assert facts(noor.settled()) == "Nora collects fossils."


def test_a_pending_fact_supersedes_nothing_until_approved(noor):
    noor.says("I live in Porto.")
    noor.daemon.client.send(ApproveFirst(person=noor.id, enabled=True))
    noor.on(1).says("I moved to Ghent.")
    assert facts(noor.settled()) == "Noor lives in Porto."
    [waiting] = noor.memories("semantic", "pending")
    noor.daemon.client.send(Approve(person=noor.id, ids=[waiting.id]))
    assert (facts(noor), facts(noor, "superseded")) == ("Noor moved to Ghent.", "Noor lives in Porto.")


def test_the_audit_trail_tells_why(noor):
    [said] = noor.says("I live in Porto.")
    [old] = noor.memories("semantic")
    noor.on(1).says("I moved to Ghent.")
    [new] = noor.memories("semantic")
    trail = noor.daemon.client.send(Audit(person=noor.id, memory=old.id)).entries
    assert [(entry.action, entry.cause) for entry in trail] == [("superseded", new.id), ("added", said)]


def test_a_conversation_gets_a_summary_and_a_tone_when_it_ends(noor):
    said = noor.says(
        "I'm so upset.", "We lost the relay today.", "Then we baked scones.", "I feel happy now.", channel="phone"
    )
    noor.end_conversation(conversation="phone/0")
    made = {memory.category: memory for memory in noor.settled().memories()}
    assert made["summary"].text.startswith("Talking on the phone on Monday 1 June 2026: Noor and others lost the relay")
    assert (made["summary"].sources, made["summary"].happened) == (said[1:3], (date(2026, 6, 1),) * 2)
    assert "began in low spirits and ended in good spirits" in made["tone"].text
    assert made["tone"].sources == [said[0], said[3]]


def test_a_summary_is_not_given_beside_a_turn_that_it_quotes(noor):
    noor.says("We lost the relay today.", "Then we baked scones.", "Then we flew a kite.")
    assert "summary" in {memory.category for memory in noor.settled().memories()}
    found = noor.indexed().search(query="relay", limit=9).memories
    sources = [source for memory in found for source in memory.sources]
    assert len(sources) == len(set(sources)) == 3


def test_related_episodes_of_one_week_are_summarised_and_a_retelling_is_merged(noor):
    said = noor.says("We won a football match today.")
    said += noor.on(1).says("We won a football match yesterday.")
    noor.on(3).says("I went swimming today.")
    summary, _, match = noor.settled().memories("episodic")
    assert match.sources == said
    assert summary.text.startswith("Sport in the week of 1 June 2026: Noor and others won a football match")


def test_the_graph_holds_entities_with_their_relations(noor):
    noor.says("My sister Ines goes to Birch Academy.", "I have a dog called Bruno.", "I live in Porto.")
    noor.on(1).says("I moved to Ghent.")
    graph = noor.settled().graph()
    labels = {node.id: node.label for node in graph.nodes}
    entities = {node.label: node for node in graph.nodes if node.type == "entity"}
    assert {name: node.kind for name, node in entities.items()} == {
        "Ines": "person",
        "Birch Academy": "organisation",
        "Bruno": "pet",
        "Ghent": "place",
    }
    assert (entities["Ines"].description, entities["Ines"].first_mentioned.day) == ("Noor's sister", 1)
    assert {(labels[e.source], e.label, labels[e.target]) for e in graph.edges if e.type == "relationship"} == {
        ("Noor", "sister", "Ines"),
        ("Ines", "goes to", "Birch Academy"),
        ("Noor", "dog", "Bruno"),
        ("Noor", "lives in", "Ghent"),
    }
    assert {edge.target for edge in graph.edges} == labels.keys() - {"user"}


def test_a_memory_without_topic_words_is_placed_by_meaning(noor):
    noor.says("I lift weights.")
    assert [fact.category for fact in noor.settled().memories("semantic")] == ["sport"]


def test_a_backlog_survives_a_kill_and_is_learned_in_idle_time():
    with Daemon(env={"ROBOTMEM_LEARN__IDLE_SECONDS": "3600"}) as daemon:
        noor = daemon.person()
        noor.says(*(f"I have a goat called Number{number}." for number in range(26)))
        assert (noor.status().pending.learn, noor.memories()) == (26, [])
        daemon.kill()
        daemon.env["ROBOTMEM_LEARN__IDLE_SECONDS"] = "0"
        daemon.start()
        wait_until(lambda: not noor.status().pending.learn)
        assert len(noor.memories("semantic")) == 26
