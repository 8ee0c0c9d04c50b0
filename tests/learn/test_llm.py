"""The LLM's small part in learning, with the real model and with one made to misbehave."""

from concurrent.futures import Future
from types import SimpleNamespace

import pytest

from robotmem.config import load_settings
from robotmem.daemon.learning import Learning
from robotmem.daemon.pace import Pace
from robotmem.daemon.people import People
from robotmem.inference.jobs import WorkerError, WorkerUnavailable
from robotmem.learn.prompts import supported_sentence
from robotmem.protocol.shapes import Turn
from robotmem.store import erasure, records, sources
from robotmem.store.profile import set_consent
from tests.harness import texts


def test_it_reads_an_answer_that_the_grammar_cannot(llm_daemon):
    noor = llm_daemon.person()
    noor.hears("Any pets?")
    said = noor.says("a gecko")
    assert [(fact.text, fact.sources) for fact in noor.settled().memories()] == [("Noor has a gecko.", said)]


def test_it_tells_what_a_name_is(llm_daemon):
    noor = llm_daemon.person()
    noor.says("We flew to Helsinki yesterday.")
    assert [node.kind for node in noor.settled().graph().nodes if node.type == "entity"] == ["place"]


def test_without_it_the_rest_is_learned_and_nothing_is_pending(noor):
    noor.hears("Any pets?")
    noor.says("a gecko", "I collect fossils.")
    assert texts(noor.settled().memories()) == "Noor collects fossils."
    assert (noor.status().pending.learn, noor.status().learn_failures) == (0, 0)


@pytest.mark.parametrize(
    "output", ["I have a gecko and a cat.", "I have pets.", "I do not have a gecko.", "A gecko is a pet."]
)
def test_a_sentence_that_adds_omits_or_flips_anything_is_refused(output):
    assert supported_sentence(output, "Any pets?", "a gecko") is None


class Rig:
    """Real learning and a real store, around a worker that gives whatever `behave` returns or raises."""

    def __init__(self, people, person, settings):
        self.person, self.calls, self.behave = person, 0, None
        models = SimpleNamespace(worker=self, embedder_state="failed", await_embedder=lambda: None)
        self.state, self.learning = "ready", Learning(settings, people, Pace(), models)
        turns = [Turn(id="q", role="assistant", text="Any pets?"), Turn(id="a", role="user", text="a gecko")]
        with person.store.transaction() as db:
            set_consent(db, person.id, True, 0, "Noor", "UTC")
            sources.observe(db, turns, 1e9)

    def submit(self, job, priority):
        self.calls += 1
        future = Future()
        try:
            future.set_result(self.behave())
        except WorkerError as error:
            future.set_exception(error)
        return future

    def finish(self, behave):
        self.behave = behave
        self.learning.finish(self.person, None)
        with self.person.store.reading() as db:
            return [record.text for record in records.select(db, "ORDER BY row")]


@pytest.fixture
def rig(tmp_path):
    settings = load_settings(data_dir=tmp_path)
    people = People(settings)
    with people.create("noor") as person:
        yield Rig(people, person, settings)
    people.close()


def raising(error):
    def behave():
        raise error

    return behave


@pytest.mark.parametrize("behave", [raising(WorkerError("crashed")), lambda: "???"], ids=["failed", "malformed"])
def test_a_bad_generation_is_retried_a_few_times_and_then_shown(rig, behave):
    assert rig.finish(behave) == ["Any pets?", "a gecko"]
    assert (rig.calls, rig.learning.failures(rig.person), rig.learning.pending(rig.person)) == (3, 1, 0)


def test_a_job_waits_for_a_worker_that_is_down(rig):
    for _ in range(5):
        rig.finish(raising(WorkerUnavailable("down")))
    assert rig.learning.failures(rig.person) == 0
    assert "Noor has a gecko." in rig.finish(lambda: "I have a gecko.")


def test_a_result_for_a_turn_forgotten_meanwhile_is_dropped(rig):
    def forget_and_answer():
        with rig.person.store.transaction() as db:
            erasure.erase(db, erasure.reach(db, ["a"]))
        return "I have a gecko."

    assert rig.finish(forget_and_answer) == ["Any pets?"]
