import pytest

from tests.harness import Daemon, texts


@pytest.mark.parametrize(
    "text", ["Good evening!", "How far away is the moon?", "Switch on the fan.", "It might rain.", ""]
)
def test_everyday_talk_brings_up_nothing(noor, text):
    reply = noor.asks(text)
    assert (reply.verdict, reply.memories, reply.degraded) == ("quiet", [], [])


def test_a_command_does_not_recall_the_last_time_it_was_given(noor):
    noor.says("Switch on the fan.", "Play a song about fans.")
    assert noor.on(1).asks("Switch on the fan.").verdict == "quiet"
    assert noor.asks("Play a song about a fan.").verdict == "quiet"


def test_what_was_never_said_stays_unknown_however_often_it_is_asked(noor):
    for day in range(3):
        reply = noor.on(day).turn("What is my piano teacher called?")
        assert (reply.verdict, reply.memories) == ("unknown", [])
        noor.hears("I don't know what your piano teacher is called.")
        noor.says("Never mind.")


def test_a_question_is_answered_in_other_words_than_its_own(noor):
    [said] = noor.says("I twisted my ankle at basketball.")
    reply = noor.on(20).asks("How did I injure my foot?")
    assert reply.verdict == "recalled"
    assert reply.memories[0].sources == [said]


def test_an_earlier_question_or_command_is_given_when_that_is_what_is_asked(noor):
    noor.says("How do volcanoes form?", "Play the penguin song.")
    assert "form" in texts(noor.on(2).asks("What did I ask you about volcanoes?").memories)
    assert "penguin" in texts(noor.asks("Which song did I want you to play?").memories)


def test_what_no_longer_holds_is_given_only_for_earlier_times(noor):
    noor.says("I live in Porto.")
    noor.on(30).says("I live in Braga now.")
    noor.settled().on(40)
    for question in ["Where do I live?", "Do you remember where I live?"]:
        assert "Porto" not in noor.asks(question).prompt
    assert "Porto" in noor.asks("Where did I use to live?").memories[0].text


def test_a_short_answer_is_found_by_its_question(noor):
    noor.hears("Which planet would you most like to visit?")
    [said] = noor.says("Neptune, I think.")
    assert said in noor.on(5).asks("Which planet did I want to visit?").memories[0].sources


def test_advice_brings_up_a_taste(noor):
    noor.says("I can't stand horror films.")
    assert "horror" in texts(noor.on(9).asks("What should we watch at the sleepover?").memories)


def test_what_was_just_said_is_given_only_when_asked_for(noor):
    noor.says("My locker is number forty.")
    assert noor.asks("My locker is stuck again.").verdict == "quiet"
    assert "forty" in texts(noor.asks("Which number is my locker?").memories)


def test_the_utterance_is_never_its_own_memory(noor):
    [said] = noor.says("i adore the heron by the canal")
    for fields in ({}, {"turn": said, "conversation": "another"}):
        reply = noor.asks("I adore the heron by the canal.", **fields)
        assert "heron" in texts(reply.memories)
        assert all(said not in memory.sources for memory in reply.memories)


@pytest.fixture
def three_visits(noor):
    for day, what in [(0, "fed a llama"), (12, "got soaked in a thunderstorm"), (40, "dropped my ice cream")]:
        noor.on(day).says(f"We went to the zoo and I {what}.")
    reply = noor.on(70).turn("Remember the time we went to the zoo?")
    assert (reply.verdict, len(reply.memories)) == ("ambiguous", 3)
    return noor


@pytest.mark.parametrize(
    ("detail", "word"),
    [
        ("When it rained so hard.", "thunderstorm"),
        ("The first one.", "llama"),
        ("no not the last one the second one", "thunderstorm"),
        ("The one in July.", "ice cream"),
    ],
)
def test_a_detail_picks_one_occasion(three_visits, detail, word):
    reply = three_visits.turn(detail)
    assert reply.verdict == "recalled"
    assert [word in memory.text for memory in reply.memories] == [True]


def test_a_pause_does_not_end_the_narrowing(three_visits):
    three_visits.turn("Hang on.")
    assert texts(three_visits.turn("The first one.").memories) == "We went to the zoo and I fed a llama."


def test_a_named_time_rules_out_other_times(noor):
    noor.says("We planted sunflowers.")
    assert noor.on(90).asks("What did we plant in June?").verdict == "recalled"
    assert noor.asks("What did we plant in February?").verdict == "unknown"


def test_what_did_you_say_means_the_last_line(noor):
    noor.hears("Owls can turn their heads a long way.")
    assert texts(noor.asks("What did you say?").memories) == "Owls can turn their heads a long way."


def test_the_robots_reply_is_found_by_the_request_before_it(noor):
    noor.says("Tell me a riddle.")
    noor.hears("It has keys but opens no door.")
    assert "keys" in noor.on(3).asks("What was that riddle you told me?").memories[0].text


def test_a_core_fact_answers_in_whatever_words_it_was_told(noor):
    noor.says("We moved to Faro.")
    assert "Faro" in texts(noor.settled().on(3).asks("Where do I live?").memories)


def test_a_change_of_subject_ends_the_narrowing(three_visits):
    assert "library" in three_visits.turn("Did I return the library books?").memories[0].text


def test_a_day_alone_is_enough_to_ask_by(noor):
    noor.on(3).says("We flew kites on the hill.")
    assert texts(noor.on(4).asks("What did I tell you yesterday?").memories) == "We flew kites on the hill."
    assert noor.on(9).asks("What did I tell you yesterday?").verdict == "unknown"


def test_asking_about_a_text_finds_it(noor):
    noor.says("The rehearsal has moved to the gym.", channel="text")
    reply = noor.asks("Did you get my message?")
    assert (reply.verdict, texts(reply.memories)) == ("recalled", "The rehearsal has moved to the gym.")


def test_a_doubtful_transcript_is_not_volunteered(noor):
    noor.says("I am knitting a scarf for the llama.", confidence=0.3)
    assert noor.on(2).asks("I bought wool for knitting a scarf.").verdict == "quiet"
    assert "may be misheard" in noor.asks("What am I knitting?").prompt


def test_a_name_is_found_by_its_sound(noor):
    noor.says("Sophia broke her arm.")
    noor.on(1).says("Declan broke his glasses.")
    assert "arm" in noor.on(4).asks("uh what did sofiya break").memories[0].text


def test_the_robots_words_are_given_when_asked_for_by_you_or_by_name(noor):
    noor.hears("Try soaking the beans overnight.", speaker="Pip")
    assert noor.on(1).asks("I am soaking the beans overnight.").verdict == "quiet"
    assert noor.on(2).asks("What did I say about beans?").verdict == "unknown"
    for day, question in enumerate(["What did you tell me about beans?", "What did Pip say about beans?"], 3):
        assert "overnight" in texts(noor.on(day).asks(question).memories)


def test_eagerness_trades_silence_for_recall():
    verdicts = []
    for eagerness in ("0", "1"):
        with Daemon(env={"ROBOTMEM_RECALL__EAGERNESS": eagerness}) as daemon:
            noor = daemon.person()
            noor.says("We watched a heron by the canal.")
            verdicts.append(noor.on(3).asks("There are ducks on the river.").verdict)
    assert verdicts == ["quiet", "recalled"]
