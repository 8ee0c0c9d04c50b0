"""Talks to the daemon as a speech stack does."""

from tests.faults import talk


def converse(person, seed=0):
    """Yields after each turn."""
    for turn in talk.turns(seed):
        if turn["role"] == "user":
            moment = {"at": turn["at"], "conversation": turn["conversation"]}
            person.prefetch(text=turn["text"][:20], **moment)
            reply = person.context(text=turn["text"], budget_ms=30_000, **moment)
            assert set(reply.degraded) <= {"vectors"}, reply.degraded
        person.observe(turns=[turn])
        yield turn
