"""What single utterances claim. No store and no model."""

from datetime import date

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from robotmem.learn.reading.setting import Earlier, Setting
from robotmem.learn.reading.turn import read_turn

TUESDAY = date(2026, 6, 2)


def read(exchange):
    """Turns are separated by " // ", and the robot's start with "R: "."""
    *before, text = exchange.split(" // ")
    earlier = [Earlier(str(n), not line.startswith("R: "), line.removeprefix("R: ")) for n, line in enumerate(before)]
    return read_turn(text, Setting("Noor", TUESDAY, earlier=earlier))


def kept(exchange, *kinds):
    return " ".join(claim.text for claim in read(exchange).claims if claim.kind in (kinds or ("semantic", "self")))


@pytest.mark.parametrize(
    ("said", "facts"),
    [
        ("I collect fossils.", "Noor collects fossils."),
        ("i dont eat pork", "Noor does not eat pork."),
        ("i do n't drink milk", "Noor does not drink milk."),
        ("I CAN'T SWIM", "Noor cannot swim."),
        ("I’m left handed", "Noor is left-handed."),
        ("um i i play the uh cello", "Noor plays the cello."),
        ("on sundays i ride with my aunt", "Noor rides with their aunt on sundays."),
        ("i live in derby and work as a welder", "Noor lives in Derby. Noor works as a welder."),
        ("i have a gecko my dad hates it do you like lizards", "Noor has a gecko."),
        ("what do you do for fun i build kites", "Noor builds kites."),
        ("I love curry, how about you?", "Noor loves curry."),
        ("I like to read, write and hike.", "Noor likes to read, write and hike."),
        ("My choir booking is on Friday.", "Noor's choir booking is on Friday 5 June 2026."),
        ("My brother Ravi helped me and now I get how levers work.", "Noor has a brother called Ravi."),
        ("I like jazz. Mostly bebop.", "Noor likes jazz, mostly bebop."),
        ("I'm allergic to sesame and kiwi", "Noor is allergic to sesame. Noor is allergic to kiwi."),
        ("I love fish and chips", "Noor loves fish and chips."),
        ("My uncle Ravi can't stand cats.", "Noor's uncle Ravi cannot stand cats."),
        ("grandma speaks polish", "Noor's grandma speaks polish."),
        ("me and my brother share a room", "Noor and their brother share a room."),
        ("thunder scares me", "Thunder scares Noor."),
        ("olives are disgusting", "Noor thinks olives are disgusting."),
        ("I get a rash if I touch nettles.", "Noor gets a rash if they touch nettles."),
        ("when i grow up i want to be a pilot", "Noor wants to be a pilot when they grow up."),
        ("I think my favourite film is Coco.", "Noor's favourite film is Coco."),
        ("did I tell you I have a new stepdad", "Noor has a new stepdad."),
        ("been learning welsh", "Noor has been learning Welsh."),
        ("I used to fence.", "Noor used to fence."),
        ("I'm yawning because I work nights.", "Noor works nights."),
        ("i took my parrot to the vet yesterday", "Noor has a parrot."),
        ("The dentist said I need braces.", "The dentist said Noor needs braces."),
        ("my locker is number nine i mean ten", "Noor's locker is number ten."),
        ("remember that the spare key is under the mat", "The spare key is under the mat."),
        ("Don't forget that the bins go out at seven.", "The bins go out at seven."),
        ("i have a ferret his name is bandit", "Noor's ferret's name is Bandit."),
        ("My sister is visiting. // R: Lovely! // She breeds spaniels.", "Noor's sister breeds spaniels."),
        ("R: My favourite fruit is the lime. // mine is mango", "Noor's favourite fruit is mango."),
        ("I live in Luton // no, Leyton not Luton", "Noor lives in Leyton."),
        ("I live in Luton // R: Luton! // no I said Leyton", "Noor lives in Leyton."),
    ],
)
def test_a_fact_is_the_persons_own_words_in_the_third_person(said, facts):
    assert kept(said) == facts


@pytest.mark.parametrize(
    ("said", "fact"),
    [
        ("i a glazier", "Noor is a glazier."),
        ("id love to learn the harp", "Noor would love to learn the harp."),
        ("i myself am a potter", "Noor is a potter."),
        ("i dont drink", "Noor does not drink."),
        ("Really enjoy baking", "Noor really enjoys baking."),
        ("Went to Peru last year", "Noor went to Peru in 2025."),
        ("same here love the seaside", "Noor loves the seaside."),
        ("used to be a boxer", "Noor used to be a boxer."),
        ("sorry to hear that, i keep bees", "Noor keeps bees."),
        ("i bet it is, i work outdoors", "Noor works outdoors."),
        ("how funny my dad is a pilot", "Noor's dad is a pilot."),
        ("what about you i am a roofer", "Noor is a roofer."),
        ("i work at a mill, any hobbies?", "Noor works at a mill."),
        ("what do you eat i like tacos?", "Noor likes tacos."),
        ("i'm a vet if you ever need one", "Noor is a vet."),
        ("what i like most is hiking", "Noor likes hiking."),
        ("i hope to be a vet", "Noor hopes to be a vet."),
        ("i dream of opening a bakery", "Noor dreams of opening a bakery."),
        ("i would never eat veal", "Noor would never eat veal."),
        ("pottery is my thing", "Pottery is Noor's thing."),
        ("nothing beats a curry", "Noor loves a curry."),
        ("it is hard being a single dad", "Noor is a single dad."),
        ("i miss my hometown in texas", "Noor's hometown is in Texas."),
        ("nurse here, long hours", "Noor is a nurse."),
        ("proud mum of three", "Noor is a proud mum of three."),
        ("nope no kids just a parrot", "Noor has a parrot."),
    ],
)
def test_a_fact_is_found_in_loose_talk(said, fact):
    assert kept(said) == fact


def test_words_with_no_verb_are_not_about_the_speaker_when_a_question_asked_about_another():
    assert kept("originally from Peru") == "Noor is originally from Peru."
    assert "Noor is" not in kept("R: Where is your dad from? // originally from Peru")


@pytest.mark.parametrize(
    ("said", "fact"),
    [
        ("We have a rabbit called Pickle", "Noor's household has a rabbit called Pickle."),
        ("we live in derby", "Noor's household lives in Derby."),
        ("we don't have a car", "Noor's household does not have a car."),
        ("we have a hamster at school", "Noor and others have a hamster at school."),
    ],
)
def test_we_is_the_household_only_at_home(said, fact):
    assert kept(said) == fact


@pytest.mark.parametrize("occasion", ["karate grading", "eye screening", "exam"])
@pytest.mark.parametrize(("when", "day"), [("on thursday", 4), ("tomorrow", 3), ("next monday", 8)])
def test_an_occasion_with_a_day_is_a_plan(occasion, when, day):
    [plan] = read(f"my {occasion} is {when}").claims
    assert (plan.plan, plan.ends) == (True, date(2026, 6, day))


def test_an_occasion_later_today_is_a_plan():
    assert [claim.plan for claim in read("my karate grading is today").claims] == [True]


NOT_FACTS = {
    "like loose talk": "no doctor here|my dog is called what?|i live in what city?|i am just being a baby|"
    "i hope i get a pony and i am a rider|i wish i was a king, i live in a castle|i dreamed of flying|"
    "i could sleep all day|i wanted to be a bit quicker|nice talking to you|really made me laugh|that is not my dog",
    "filler": "hmm let me think|i see what you mean|i have no idea|i love it|my bad|i digress|i get the picture",
    "question": "where do i live|am i allergic to anything|is my dog called rex|I live in Oslo?|"
    "do you think i like carrots|remind me whether i like anchovies|I don't have a twin, do I?",
    "hypothetical": "if i were rich i would buy a boat|what if i was a giant|i wish i had a pony|maybe i like sushi|"
    "i might get a tattoo|suppose i lived in a castle and i owned a swan|i almost bought a horse",
    "play": "i'm a dragon and i breathe fire|in my dream i had wings|i have ten lions just kidding|"
    "i'm the teacher and you're the baby|for this game i am a doctor",
    "quotation": 'tom said i hate broccoli|She said "I own a yacht".|she was like i have three horses|'
    "there's a song that goes i love the rain|how do you say i have a cat in french|I am the greatest, he said.",
    "passing": "i'm kind of hungry|i'm eating a sandwich|my foot is asleep|i'm in the kitchen|i need a break|"
    "i'm soaked|i'm cranky|i can't find my shoes|i've got a headache|i'm going to get some water|i dropped my fork",
    "not about them": "cats are mammals|Paris is the capital of France.|you have a nice voice|it's raining",
    "one-off command": "tell me a joke|stop it|don't worry|call me later|never mind|be quiet for a minute",
}


@pytest.mark.parametrize("said", [said for examples in NOT_FACTS.values() for said in examples.split("|")])
def test_what_asserts_nothing_lasting_is_no_fact(said):
    assert kept(said) == ""


def test_a_pronoun_that_could_be_two_people_yields_nothing():
    assert kept("I saw my aunt and my niece today. // She plays chess.") == ""


def test_pretend_play_lasts_until_it_is_called_off():
    game = "let's pretend we run a zoo // R: I'll feed the seals! // "
    assert kept(game + "i own nine giraffes") == ""
    assert kept(game + "in real life i own a hamster") == "Noor owns a hamster."
    assert kept(game + "let's stop playing // R: Okay. // i own a hamster") == "Noor owns a hamster."
    assert kept("R: Can you imagine that! // i own a hamster") == "Noor owns a hamster."


@pytest.mark.parametrize(
    ("question", "answer", "fact"),
    [
        ("What's your favourite animal, Noor?", "um otters i think", "Noor's favourite animal is otters."),
        ("Nice! Where do you live?", "in Derby", "Noor lives in Derby."),
        ("How old are you?", "nine", "Noor is nine years old."),
        ("How many cousins do you have?", "five", "Noor has five cousins."),
        ("Which instrument do you play?", "the oboe", "Noor plays the oboe."),
        ("Who do you live with?", "my nan", "Noor lives with their nan."),
        ("Who's your best friend?", "priya", "Noor's best friend is Priya."),
        ("What does your dad do?", "a plumber", "Noor's dad works as a plumber."),
        ("What do you like to do after school?", "drawing", "Noor likes drawing after school."),
        ("Do you have any pets?", "yes a gecko", "Noor has a gecko."),
        ("Do you like olives?", "nope", "Noor does not like olives."),
        ("Are you allergic to dust?", "yes", "Noor is allergic to dust."),
        ("Do you like olives?", "i love them", "Noor loves olives."),
        ("Would you like to live on a boat?", "yes", ""),
        ("Do you prefer tea or cocoa?", "cocoa", "Noor prefers cocoa."),
        ("Tell me your favourite food.", "tacos", "Noor's favourite food is tacos."),
        ("What's your favourite animal?", "i don't know", ""),
        ("What's your favourite animal?", "why", ""),
        ("Are you hungry?", "yes", ""),
        ("Do you want a story?", "yes", ""),
        ("What is the capital of Peru?", "Lima", ""),
    ],
)
def test_a_short_answer_is_joined_to_its_question(question, answer, fact):
    assert kept(f"R: {question} // {answer}") == fact


@pytest.mark.parametrize(
    ("said", "request_kept"),
    [
        ("don't call me sweetie", "Noor asked the robot not to call them sweetie."),
        ("Call me Captain from now on.", "Noor asked the robot to call them Captain from now on."),
        ("can you speak more slowly", "Noor asked the robot to speak more slowly."),
        ("please stop asking about my homework", "Noor asked the robot to stop asking about their homework."),
        ("always say goodnight", "Noor asked the robot to always say goodnight."),
        ("I don't like it when you sing.", "Noor does not like it when the robot sings."),
        ("you talk too fast", "Noor thinks that the robot talks too fast."),
    ],
)
def test_a_standing_request_is_about_the_robot(said, request_kept):
    assert kept(said, "self") == request_kept


def test_a_feeling_keeps_its_cause_and_a_fear_is_a_fact():
    [feeling] = read("i felt really lonely because nobody sat with me").claims
    assert (feeling.kind, feeling.valence) == ("emotional", -1)
    assert feeling.text == "Noor felt really lonely because nobody sat with them."
    assert kept("my kite snapped and i'm so sad", "emotional") == "Noor's kite snapped. Noor is so sad."
    assert kept("I'm scared of moths.") == "Noor is scared of moths."


def test_a_relative_time_becomes_a_date():
    [episode] = read("We picked cherries on Sunday.").claims
    assert (episode.kind, episode.text) == ("episodic", "Noor and others picked cherries on Sunday 31 May 2026.")
    [plan] = read("i have a maths exam tomorrow").claims
    assert (plan.plan, plan.ends, plan.text) == (
        True,
        date(2026, 6, 3),
        "Noor has a maths exam on Wednesday 3 June 2026.",
    )


def test_a_birthday_and_a_season_do_not_expire():
    assert [claim.ends for claim in read("My birthday is on 9 July. I ski in the winter.").claims] == [None, None]


@pytest.mark.parametrize(
    ("exchange", "private"),
    [
        ("promise you won't tell but i broke the vase", True),
        ("i don't want mum to know i failed", True),
        ("I was diagnosed with dyslexia.", True),
        ("my parents are getting divorced", True),
        ("can i tell you a secret // R: Of course. // i hid the letter", True),
        ("my uncle is in prison // he writes to me", True),
        ("I'm allergic to sesame.", False),
        ("What is diabetes?", False),
        ("I can't tell the twins apart.", False),
        ("don't tell me the ending", False),
    ],
)
def test_secrets_and_sensitive_things_are_private(exchange, private):
    assert read(exchange).private is private


def test_a_sensitive_trait_is_never_inferred():
    assert kept("I go to the mosque on Fridays.") == "Noor goes to the mosque on Fridays."


WORDS = """i my we you she it mine the a 's is am was have got do did not never would going used to of in at and but
    because if when that what how who , . ? " called name live like love school sister dog Tom two said think remember
    call me stop favourite yesterday next week friday yes no old or been playing moved allergic sad too so 5 é 你"""
utterances = st.lists(st.sampled_from(WORDS.split()), max_size=12).map(" ".join) | st.text(max_size=40)


@settings(max_examples=1500, deadline=None, derandomize=True)
@given(utterances, utterances, utterances)
def test_any_words_can_be_read(before, question, text):
    earlier = [Earlier("1", True, before), Earlier("2", False, question)]
    for claim in read_turn(text, Setting("Noor", TUESDAY, earlier=earlier)).claims:
        assert claim.text.strip(". ")
        assert 0 < claim.importance <= 1
