import numpy as np
import pytest

from robotmem.bench import episodes, history
from robotmem.recall.nearest import EXACT_UP_TO, VectorIndex
from robotmem.store.vectors import quantise
from tests.harness import texts


def test_the_parts_of_a_score_add_up(noor):
    memories = noor.indexed().search(query="a bird near the water", explain=True, at=noor.now).memories
    assert "heron" in memories[0].text
    assert [memory.score for memory in memories] == sorted((memory.score for memory in memories), reverse=True)
    for memory in memories:
        assert sum(memory.explain.values()) == pytest.approx(memory.score, abs=0.02)


def test_a_greeting_gains_nothing_from_its_neighbours(noor):
    noor.says("Look, a puffin", "Hello", "Goodbye")
    found = noor.indexed().search(query="a kind of seabird", kinds=["turn"], limit=20, explain=True).memories
    order = [memory.text for memory in found]
    assert order.index("Look, a puffin") < order.index("Hello")
    assert "neighbours" not in found[order.index("Hello")].explain


@pytest.mark.parametrize("answer", ["Pickle!", "Your rabbit is called Pickle."])
def test_what_followed_an_earlier_asking_does_not_answer_it(noor, answer):
    [told] = noor.on(-200).says("I have a rabbit called Pickle")
    for day, next_remark in enumerate(["I like figs", "My shoes are muddy"]):
        noor.on(day).turn("what is my rabbit called")
        noor.hears(answer, used=[told])
        noor.says(next_remark)
    assert texts(noor.on(5).asks("what is my rabbit called").memories) == "I have a rabbit called Pickle"


def test_an_answer_is_found_through_a_question_that_drew_on_a_memory(noor):
    [told] = noor.on(-9).says("I am off to the orthodontist")
    noor.on(-2).hears("How did the orthodontist go?", used=[told])
    noor.says("It hurt a lot")
    assert "hurt" in texts(noor.on(0).asks("what did I say about the orthodontist").memories)


def test_a_friends_words_are_not_given_to_the_robot(noor):
    noor.on(-2).hears("I am scared of rabbits.", speaker="Ines", channel="text")
    assert "Ines said by text" in noor.on(0).asks("What did Ines say she was scared of?").prompt


def test_age_lowers_a_rank_and_hides_nothing(noor):
    noor.on(-3000).says("I flew a kite.")
    noor.on(-1).says("I flew a kite!")
    assert [memory.text for memory in noor.indexed().search(query="kite", limit=2, at=noor.now).memories] == [
        "I flew a kite!",
        "I flew a kite.",
    ]


def test_a_turn_is_found_by_keyword_before_it_has_a_vector(noor):
    noor.says("The password hint is marmalade.")
    noor.purge(scope="index", confirm=True)
    assert "marmalade" in noor.search(query="password hint").memories[0].text
    assert "marmalade" in texts(noor.on(1).asks("What is my password hint?").memories)


def test_kinds_narrow_the_search(noor):
    noor.remember(text="Noor was startled by a stork.", kind="emotional")
    assert texts(noor.indexed().search(query="heron", kinds=["emotional"]).memories) == "Noor was startled by a stork."
    assert {memory.kind for memory in noor.search(query="stork", kinds=["turn"]).memories} == {"turn"}


def test_a_turn_and_its_fact_take_one_place(noor):
    [said] = noor.says("I collect fossils.")
    assert "fossils" in texts(noor.settled().memories("semantic"))
    assert [memory.sources for memory in noor.search(query="fossils").memories].count([said]) == 1


def test_an_edit_is_offered_in_place_of_the_old_words(noor):
    noor.says("I collect fossils.")
    [fact] = [fact for fact in noor.settled().memories("semantic") if "fossils" in fact.text]
    noor.edit(memory=fact.id, text="Noor collects seashells.")
    assert texts(noor.on(3).asks("What do I collect?").memories) == "Noor collects seashells."


@pytest.mark.parametrize("query", ["", "   ", '"', "NEAR(a b) OR *", "\x00", "🙂", "the of and", "x" * 32_000])
def test_any_text_can_be_searched_for(noor, query):
    assert noor.indexed().search(query=query).degraded == []
    assert noor.asks(query).degraded == []


def test_an_empty_store_answers(daemon):
    person = daemon.person()
    assert person.search(query="anything").memories == []
    reply = person.asks("Where do I live?")
    assert (reply.verdict, reply.degraded) == ("unknown", [])


def test_a_store_too_large_for_exact_search_is_searched_by_meaning(daemon):
    noor = daemon.person()
    noor.says("My grandmother bakes sourdough.")
    turns = history(episodes(EXACT_UP_TO // 2 + 100))
    for start in range(0, len(turns), 500):
        noor.observe(turns=turns[start : start + 500])
    assert "sourdough" in noor.indexed().search(query="homemade bread").memories[0].text


def test_a_dropped_vector_is_gone_from_the_index():
    vectors = np.random.default_rng(0).normal(size=(2 * EXACT_UP_TO, 64)).astype(np.float32)
    index, rows = VectorIndex(64), np.arange(1, len(vectors) + 1)
    index.reserve(len(vectors) + 1)
    index.put(rows, np.array([quantise(vector) for vector in vectors]))
    assert index.shortlist(vectors[6], 1)[0] == 7
    all_but_seven = np.arange(len(index)) != 7
    assert 7 not in index.shortlist(vectors[6], 1, all_but_seven)
    assert index.shortlist(vectors[7], 1, all_but_seven)[0] == 8
    index.drop(np.array([7]))
    assert 7 not in index.shortlist(vectors[6], 1)
    assert not index.vectors(np.array([7])).any()
