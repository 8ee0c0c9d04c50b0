"""Talks to the daemon as a speech stack does."""

from itertools import islice

from tests.faults import talk


def converse(person, turns_per_recall=2, seed=0):
    """Asks for context, records so many turns, and yields the first of them; for ever."""
    turns = talk.turns(seed)
    while True:
        first, *_ = batch = list(islice(turns, turns_per_recall))
        moment = {"at": first["at"], "conversation": first["conversation"]}
        person.prefetch(text=first["text"], **moment)
        reply = person.context(text=first["text"], budget_ms=30_000, **moment)
        assert set(reply.degraded) <= {"vectors"}, reply.degraded
        person.observe(turns=batch)
        yield first
