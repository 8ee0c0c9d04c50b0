"""What the form of an utterance says about how much it tells."""

import re
from enum import IntFlag

from robotmem.text.terms import words


class Trait(IntFlag):
    """Stored with each memory, so values never change their meaning."""

    QUESTION = 1
    FIRST_PERSON = 2
    PREFERENCE = 4
    ONLY_ASKS = 8


_FIRST_PERSON = re.compile(r"\b(?:i|im|ive|me|my|mine|we|our|us)\b")
_OPENS_QUESTION = re.compile(
    r"(?:(?:and|but|so|well|oh|hey|ok|okay|um|uh|er) )*"
    r"(?:(?:what|where|who|why|how|which|whose)(?:'?s)?\b(?! an? | i )"
    r"|(?:when )?(?:am|is|are|was|were|do|does|did|have|has|can|could|will|would|should|shall|may)(?:n'?t)? "
    r"(?:i|you|we|he|she|they|it|there|my|your|our|the|that|this)\b)"
)
_PREFERENCE = re.compile(
    r"\b(?:i|we)(?:'\w+)?(?: \w+(?:'t)?){0,3}? "
    r"(?:like|love|enjoy|prefer|adore|hate|dislike|detest|avoid|refuse|rather|stand|never|only|always|fan|into|"
    r"allergic|afraid|scared|interested|keen|fond)\b"
    r"|\b(?:i|we) (?:do not|don'?t|cannot|can'?t|will not|won'?t) (?!know|think|see|mean|believe|wait|remember)"
    r"|\b(?:favou?rite|preference|aversion|allerg|intoleran|phobi|fear of|dislike)"
)
_SENTENCE = re.compile(r"[^.!?？。]+[.!?？。]*")


def opens_question(spoken: str) -> bool:
    """Tells a question by its word order, since recognisers give no question mark."""
    return bool(_OPENS_QUESTION.match(spoken))


def traits(text: str) -> Trait:
    asks, stated = [], ""
    for sentence in _SENTENCE.findall(text):
        if spoken := " ".join(words(sentence)):
            asks.append(sentence[-1] in "?？" or opens_question(spoken))
            stated += "" if asks[-1] else f"{spoken} . "
    found = Trait(0)
    if asks and asks[-1]:
        found |= Trait.QUESTION
    if asks and all(asks):
        found |= Trait.ONLY_ASKS
    if _FIRST_PERSON.search(stated):
        found |= Trait.FIRST_PERSON
    if _PREFERENCE.search(stated):
        found |= Trait.PREFERENCE
    return found
