"""Facts that the grammar passes over and their meaning bears out."""

from functools import cache

import pytest

from robotmem.config import load_settings
from robotmem.inference.embedder import Embedder
from robotmem.learn.sieve import Sieve, examples
from tests.harness import texts
from tests.learn.test_reading import read

HINT = "I'm varnishing my sailing dinghy"
GUESSED = "Noor is varnishing their sailing dinghy."


def test_the_sieve_sorts_examples_that_it_was_not_fitted_on():
    embed, lasting, passing = cache(Embedder(load_settings()).embed), examples("lasting"), examples("passing")
    kept_lasting = kept_passing = 0
    for fold in range(10):
        rest = ([one for n, one in enumerate(clauses) if n % 10 != fold] for clauses in (lasting, passing))
        sieve = Sieve(embed, *rest)
        kept_lasting += sum(map(sieve.keeps, lasting[fold::10]))
        kept_passing += sum(map(sieve.keeps, passing[fold::10]))
    print(f"kept {kept_lasting} of {len(lasting)} lasting, and {kept_passing} of {len(passing)} passing")
    assert kept_lasting > 0.7 * len(lasting)
    assert kept_passing < 0.1 * len(passing)


@pytest.mark.parametrize(
    "said",
    [
        "am I varnishing my dinghy",
        "if I was varnishing my dinghy I'd need a mask",
        "it changed my whole career",
        "she is varnishing my dinghy",
        "I'm varnishing your dinghy",
        "the harbour is full of dinghies",
    ],
)
def test_only_what_is_asserted_and_stands_alone_is_guessed_at(said):
    assert read(said).guesses == []


def test_a_guess_is_less_sure_and_lapses(noor):
    said = noor.says(HINT, "I'm peeling a banana")
    [fact] = noor.settled().memories()
    assert (fact.text, fact.sources, fact.confidence) == (GUESSED, said[:1], 0.6)
    assert noor.on(9).memories() == []


def test_a_guess_leaves_the_turns_other_facts_as_they_were(noor):
    noor.says(f"{HINT}. I collect fossils.")
    [sure] = [fact for fact in noor.memories() if "fossils" in fact.text]
    assert {fact.text: fact.id == sure.id for fact in noor.settled().memories()} == {sure.text: True, GUESSED: False}


def test_an_undated_event_that_shaped_a_life_becomes_a_fact(noor):
    noor.says("I just finished my apprenticeship.", "I just dropped my fork.")
    assert texts(noor.settled().memories("semantic")) == "Noor finished their apprenticeship."
    assert "apprenticeship" not in texts(noor.memories("episodic"))


def test_nothing_is_guessed_from_a_joke_or_a_doubtful_transcript(noor):
    noor.says(HINT, "just kidding")
    noor.says(HINT, confidence=0.3)
    assert noor.settled().memories() == []


def test_a_guess_goes_with_its_turn(noor):
    noor.says("I'm restoring my catamaran")
    [fact] = noor.settled().memories()
    noor.forget(ids=[fact.id])
    assert noor.settled().memories() == []
    assert noor.daemon.files_holding("catamaran") == []
