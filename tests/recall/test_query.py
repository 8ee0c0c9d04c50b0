from datetime import date

import pytest

from robotmem.recall.intent import Intent
from robotmem.recall.query import MOST_TERMS, read_query

TODAY = date(2026, 6, 10)


def read(text):
    return read_query(text, TODAY, {"noor", "pip"})


@pytest.mark.parametrize(
    ("text", "intent"),
    [
        ("Where did I leave my recorder?", Intent.RECALL),
        ("what's my teacher called", Intent.RECALL),
        ("Remind me who fixed the gate.", Intent.RECALL),
        ("I can't remember where we parked", Intent.RECALL),
        ("Does Noor play chess?", Intent.RECALL),
        ("Which riddle did you tell me?", Intent.RECALL),
        ("Tell me the poem you taught me.", Intent.RECALL),
        ("What should I draw?", Intent.ADVICE),
        ("Any tips for a picnic?", Intent.ADVICE),
        ("Put on some music.", Intent.ADVICE),
        ("How tall is a giraffe?", Intent.QUESTION),
        ("Can I have my dessert now?", Intent.ADVICE),
        ("Do you like my hat?", Intent.TALK),
        ("am i in your way", Intent.QUESTION),
        ("how do i tie a knot", Intent.QUESTION),
        ("am i allergic to anything else", Intent.RECALL),
        ("tell me which sport i play", Intent.RECALL),
        ("guess what i lost a tooth", Intent.TALK),
        ("member when we got lost", Intent.RECALL),
        ("whered we camp", Intent.RECALL),
        ("sing that frog song again", Intent.RECALL),
        ("i need something to draw", Intent.ADVICE),
        ("This is Noor.", Intent.CHATTER),
        ("what", Intent.CHATTER),
        ("We got a new sofa.", Intent.TALK),
        ("Remember that I take sugar.", Intent.TALK),
        ("What a lovely day we had.", Intent.TALK),
        ("Good night!", Intent.CHATTER),
        ("Could you switch off the lamp?", Intent.CHATTER),
        ("", Intent.CHATTER),
    ],
)
def test_intent(text, intent):
    assert read(text).intent is intent


def test_a_recognisers_transcript_reads_like_the_typed_one():
    assert read("um where did did i uh leave my recorder") == read("Where did I leave my recorder?")


def test_the_frame_of_a_question_is_not_searched_for():
    query = read("Do you remember what I told you about the trampoline last Friday?")
    assert query.terms == ("trampolin",)
    assert query.period == (date(2026, 6, 5), date(2026, 6, 5))


def test_addressing_the_robot_by_name_is_not_asking_about_it():
    assert read("Pip, where did I put my scarf?").speakers == ()
    assert read("Where did Pip put the scarf?").speakers == ("pip",)


def test_a_monologue_is_read_by_its_end():
    query = read(" ".join(f"word{number}" for number in range(3000)) + " trampoline")
    assert len(query.terms) == MOST_TERMS
    assert query.terms[-1] == "trampolin"
