"""A prepared answer must be the answer that the final request would have had."""

import pytest

from tests.harness import texts

QUESTION = "Where did we watch the heron?"


def prefetched(person, text=QUESTION):
    """Returns the fields of the final request. A request on the same socket waits for the prefetch before it."""
    moment = person.settled().moment()
    person.prefetch(text=text.lower().rstrip("?"), **moment)
    person.context(text="Hello.", budget_ms=30_000, **moment | {"conversation": "another"})
    return moment | {"text": text, "budget_ms": 30_000}


def test_a_prefetch_changes_no_answer(noor):
    final = prefetched(noor)
    prepared, fresh = noor.context(**final), noor.context(**final | {"conversation": "fresh"})
    assert "canal" in prepared.prompt
    assert prepared.model_dump(exclude={"elapsed_ms"}) == fresh.model_dump(exclude={"elapsed_ms"})


def test_a_prefetch_stores_nothing(own_daemon):
    noor = own_daemon.person()
    prefetched(noor, "My word is zugzwang")
    assert own_daemon.files_holding("zugzwang") == []


def test_a_transcript_that_went_on_is_searched_again(noor):
    final = prefetched(noor, "Where did we")
    assert "canal" in texts(noor.context(**final | {"text": QUESTION}).memories)


@pytest.mark.parametrize("change", ["forget", "purge", "withdraw", "company"])
def test_a_prepared_answer_never_outlives_its_grounds(noor, change):
    [heron] = noor.search(query="heron", kinds=["turn"], limit=1).memories
    noor.edit(memory=heron.id, private=True)
    final = prefetched(noor)
    match change:
        case "forget":
            noor.forget(ids=[heron.id])
        case "purge":
            noor.purge(scope="everything", confirm=True)
        case "withdraw":
            noor.consent(enabled=False)
        case "company":
            final["others_present"] = True
    assert "canal" not in noor.context(**final).model_dump_json()


def test_a_text_that_arrives_after_the_prefetch_is_known(noor):
    final = prefetched(noor)
    noor.says("Bring my gloves.", channel="text")
    assert "gloves" in texts(noor.context(**final).recent)
