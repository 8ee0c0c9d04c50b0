import time

from tests.harness import texts


def test_deep_recall_is_judged(noor_with_llm):
    noor = noor_with_llm
    noor.says("I lent my skates to Ingrid.", "Ingrid lent me her skis.")
    reply = noor.on(5).asks("Who has my skates?", deep=True, explain=True, budget_ms=120_000)
    assert reply.degraded == []
    assert "skates" in reply.memories[0].text
    assert reply.memories[0].explain["judge"] > 0


def test_the_judge_reorders_and_cuts_nothing_off(noor_with_llm):
    noor = noor_with_llm
    noor.on(-5).says("I planted sunflowers in the garden.", "The beans went in by the fence.", "I sowed radishes too.")
    question = "what did I plant in the garden"
    quick, deep = (noor.on(day).asks(question, deep=bool(day)).memories for day in (0, 1))
    assert len(quick) > 1
    assert {memory.id for memory in deep} >= {memory.id for memory in quick}


def test_deep_recall_of_plain_talk_runs_both_stages(noor_with_llm):
    noor_with_llm.says("I paddled a red kayak across the bay.")
    reply = noor_with_llm.on(5).asks("I'd like to go kayaking again.", deep=True, explain=True, budget_ms=120_000)
    assert reply.degraded == []
    assert reply.memories[0].explain["topic"] > 0  # with no history, only the LLM's query can give a topic


def test_without_the_llm_deep_recall_names_what_it_skipped(noor):
    noor.says("I paddled a red kayak across the bay.")
    reply = noor.on(5).asks("I'd like to go kayaking again.", deep=True)
    assert "red kayak" in texts(reply.memories)
    assert reply.degraded == ["queries", "judge"]
    assert noor.search(query="kayak", deep=True).degraded == ["judge"]


def test_a_second_look_serves_the_next_turn(noor_with_llm):
    noor = noor_with_llm
    noor.says("I paddled a red kayak across the bay.", "I capsized a yellow canoe in the bay.")
    noor.settled()

    def offered_in_two_turns(day, pause):
        first = noor.on(day).asks("I'd like to take a kayak or a canoe out on the bay.", limit=1)
        time.sleep(pause)
        return len(first.memories), len(noor.asks("My pen leaks.").memories)

    # The first turn had room for one memory, so only a second look can have put another in the working set.
    assert any(offered_in_two_turns(5 + attempt, 2**attempt) == (1, 2) for attempt in range(7))
