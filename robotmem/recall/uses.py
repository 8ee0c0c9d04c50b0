"""Tells from the robot's reply which memories it drew on, when the speech stack does not say."""

from collections.abc import Iterable

from robotmem.learn.grammar.lexicon import Tag, tag_of
from robotmem.protocol.shapes import Turn
from robotmem.recall.conversation import Offer
from robotmem.recall.mind import Mind
from robotmem.recall.short_term import key_of
from robotmem.text.dates import without_time
from robotmem.text.terms import terms, terms_of, words

_VAGUE = frozenset(terms("time day thing way lot bit fun idea one people morning week year kind"))


def completed(mind: Mind, turn: Turn, now: float) -> Turn:
    if turn.role != "assistant" or turn.used is not None:
        return turn
    profile = mind.store.profile
    said = profile.local(profile.seconds(turn.at) if turn.at else now)
    state = mind.short_term.conversation(key_of(turn), said.timestamp())
    just_said = state.utterances[-1].text if state.utterances else ""
    # A plan has been asked about even if the person was the first to bring it up.
    plans = [Offer(plan.row, plan.id, without_time(plan.text)) for plan in mind.standing.due_plans(said.date(), False)]
    name = profile.name or ""
    used = drawn_on(turn.text, state.offers, f"{just_said} {name}") + drawn_on(turn.text, plans, name)
    return turn.model_copy(update={"used": list(dict.fromkeys(used))})


def drawn_on(reply: str, offers: Iterable[Offer], just_said: str) -> list[str]:
    """The offers whose own words are in the reply. Words that the person has just said prove nothing."""
    said, given = set(terms(reply)), set(terms(just_said))
    things = set(terms_of([word for word in words(reply) if tag_of(word) in (Tag.NOUN, Tag.PLURAL)])) - _VAGUE
    used = []
    for offer in offers:
        held = set(terms(offer.text))
        telling = held - given or held
        shared = telling & said
        if shared & things or len(shared) >= min(3, len(telling) / 2 or 1):
            used.append(offer.id)
    return used
