"""How recall moves with a conversation."""

import pytest

from tests.harness import Daemon, texts

KAYAK = "I paddled a red kayak across the bay."
NEAR_KAYAK = "I'd like to go kayaking in the bay again."


def test_a_used_memory_rests_for_two_hours_and_across_a_restart(own_daemon):
    noor = own_daemon.person()
    noor.says(KAYAK)
    assert "red kayak" in texts(noor.on(5).turn(NEAR_KAYAK).memories)
    noor.hears("Like when you paddled the red one?")
    own_daemon.stop()
    own_daemon.start()
    assert "red kayak" not in texts(noor.on(5, 10.5).asks(NEAR_KAYAK).memories)
    assert "red kayak" in texts(noor.asks("What colour was my kayak?").memories)
    assert "red kayak" in texts(noor.on(5, 11.5).asks(NEAR_KAYAK).memories)


def test_a_rest_also_ends_after_enough_turns():
    with Daemon(env={"ROBOTMEM_RECALL__REST_TURNS": "4"}) as daemon:
        noor = daemon.person()
        said = noor.says(KAYAK)
        noor.on(5).hears("Ahoy!", used=said)
        assert not noor.asks(NEAR_KAYAK).memories
        noor.says("One.", "Two.", "Three.", "Four.")
        assert "red kayak" in texts(noor.asks(NEAR_KAYAK).memories)


def test_the_same_thing_said_on_another_day_rests_too(noor):
    said = noor.says(KAYAK)
    noor.on(1).says("I paddled my red kayak right across the bay.")
    noor.on(5).hears("Ahoy!", used=said)
    assert not noor.asks(NEAR_KAYAK).memories


def test_a_reply_that_ignores_a_memory_does_not_rest_it(noor):
    noor.says(KAYAK)
    noor.on(5).turn(NEAR_KAYAK)
    noor.hears("Kayaking sounds fun.")
    assert "red kayak" in texts(noor.asks("A kayak on the bay would be lovely.").memories)


def test_a_memory_that_is_passed_over_stops_being_offered(noor):
    noor.says(KAYAK)
    noor.on(5)
    offered = [
        "red kayak" in texts(noor.asks(f"Kayaking across the bay, take {number}.").memories) for number in range(6)
    ]
    assert offered == [True] * 3 + [False] * 3


def test_recall_does_not_make_a_memory_stronger(noor):
    said = noor.says(KAYAK)

    def score():
        return noor.indexed().search(query="kayak", at=noor.on(30).now).memories[0].score

    before = score()
    for day in range(2, 6):
        noor.on(day).asks(NEAR_KAYAK)
        noor.hears("Ahoy!", used=said)
    assert score() == pytest.approx(before, abs=0.1)


def test_a_topic_lingers_for_two_turns(noor):
    noor.says(KAYAK)
    noor.on(5).turn(NEAR_KAYAK)
    lingers = [
        "red kayak" in texts(noor.turn(text).memories) for text in ["My pen leaks.", "Maths was hard.", "I need glue."]
    ]
    assert lingers == [True, True, False]


def test_ending_a_conversation_clears_its_working_set(noor):
    noor.says(KAYAK)
    noor.on(5).asks(NEAR_KAYAK)
    noor.end_conversation(conversation="robot/5")
    assert not noor.asks("My pen leaks.").memories


@pytest.fixture
def two_uncles(noor):
    noor.says("Uncle Ravi drives a tram.")
    noor.on(1).says("Uncle Boris drives a tractor.")
    return noor.on(9)


@pytest.mark.parametrize(("uncle", "word"), [("Ravi", "tram"), ("Boris", "tractor")])
@pytest.mark.parametrize("told_by", ["observe", "context", "history"])
def test_a_pronoun_means_whoever_was_just_spoken_of(two_uncles, uncle, word, told_by):
    line, fields = f"{uncle} is coming to dinner.", {}
    if told_by == "history":
        fields["history"] = [{"role": "user", "text": line}, {"role": "assistant", "text": "Lovely!"}]
    else:
        two_uncles.says(line) if told_by == "observe" else two_uncles.asks(line)
    assert word in two_uncles.asks("What does he drive?", **fields).memories[0].text


def test_a_pronoun_reaches_past_a_line_with_nobody_in_it(two_uncles):
    two_uncles.says("Ravi is coming to dinner.", "I am setting the table.")
    assert "tram" in two_uncles.asks("What does he drive?").memories[0].text


def test_a_follow_up_asks_the_same_of_someone_else(two_uncles):
    two_uncles.turn("What does Ravi drive?")
    assert "tractor" in two_uncles.asks("And Boris?").memories[0].text


def test_a_question_of_general_knowledge_does_not_wake_a_resting_memory(noor):
    said = noor.says(KAYAK)
    noor.on(5).hears("Ahoy!", used=said)
    assert not noor.asks("Why are kayaks red?").memories


def test_only_the_last_lines_shape_the_query(two_uncles):
    history = [{"role": "user", "text": text} for text in ["Ravi is coming."] * 50 + ["Boris is coming."] * 6]
    assert "tractor" in two_uncles.asks("What does he drive?", history=history).memories[0].text


def test_near_duplicates_give_way_to_another_angle(noor):
    for day, text in enumerate(["Origami is great fun.", "Origami is such great fun.", "Origami is really great fun."]):
        noor.on(day).says(text)
    noor.on(4).says("I folded a paper crane at origami club.")
    assert "crane" in texts(noor.on(9).asks("What have I told you about origami?", limit=2).memories)


def test_recent_holds_the_last_day_on_other_channels(noor):
    noor.on(0, 8).says("Too old.", channel="text")
    noor.on(1, 7).says("On the tram now.", channel="text")
    noor.hears("Safe trip!", channel="text")
    noor.on(1, 8).says("Nearly home.", channel="phone")
    assert texts(noor.on(1, 9).asks("Hello.").recent) == "On the tram now. | Nearly home."
    assert texts(noor.asks("Hello.", channel="phone").recent) == "On the tram now."


def test_what_is_private_is_withheld_from_every_part_of_a_reply(noor):
    [said] = noor.says("I hid a walnut cake in the wardrobe.", channel="text")
    noor.settled().edit(memory=said, private=True)
    question = "Where did I hide the cake?"
    assert "wardrobe" in noor.asks(question).prompt
    assert "wardrobe" not in noor.asks(question, others_present=True).model_dump_json()
    assert "wardrobe" not in noor.asks("I love cake.", others_present=True).model_dump_json()
    assert "wardrobe" not in noor.search(query=question, others_present=True).model_dump_json()


def test_a_plan_comes_back_on_its_day_until_the_robot_asks(noor):
    noor.says("I have a dentist appointment on Wednesday.", channel="text")
    assert not noor.settled().on(1).asks("Hello.").follow_ups
    assert "dentist" in texts(noor.on(3).asks("Hello.").follow_ups)
    noor.hears("Good morning!")
    assert "dentist" in noor.asks("Hello.").prompt
    noor.hears("How was the dentist?")
    assert not noor.on(4).asks("Hello.").follow_ups


def test_a_relation_finds_what_was_said_under_the_name(noor):
    noor.says("My brother is called Tariq.")
    noor.on(1).says("Tariq plays the bassoon.")
    noor.on(2).says("Greta plays the cello.")
    assert "bassoon" in noor.settled().on(9).asks("Which instrument does my brother play?").memories[0].text
