"""What the form of an utterance says about how much it tells."""

import re
from enum import IntFlag

from robotmem.text.terms import terms, terms_of, words


class Trait(IntFlag):
    """Stored with each memory, so values never change their meaning."""

    QUESTION = 1
    FIRST_PERSON = 2
    PREFERENCE = 4
    TELLS_NOTHING = 8
    """It holds only questions, commands or pleasantries."""


_FIRST_PERSON = re.compile(r"\b(?:i|im|ive|me|my|mine|we|our|us)\b")
_OPENS_QUESTION = re.compile(
    r"(?:(?:and|but|so|well|oh|hey|ok|okay|um|uh|er) )*"
    r"(?:(?:what|where|who|why|how|which|whose)(?:'?s)?\b(?! an? | i )"
    r"|(?:when )?(?:am|is|are|was|were|do|does|did|have|has|can|could|will|would|should|shall|may)(?:n'?t)? "
    r"(?:i|you|we|he|she|they|it|there|my|your|our|the|that|this)\b)"
)
_TELLS_BY_ASKING = re.compile(
    r"(?:(?:and|but|so|oh|hey) )*(?:(?:did you know|can you believe|guess what|did i (?:tell you|mention)) (?:that )?)?"
    r"(?:i|we|my|our)\b"
)
_PREFERENCE = re.compile(
    r"\b(?:i|we)(?:'\w+)?(?: \w+(?:'t)?){0,3}? "
    r"(?:like|love|enjoy|prefer|adore|hate|dislike|detest|avoid|refuse|rather|stand|never|only|always|fan|into|"
    r"allergic|afraid|scared|interested|keen|fond)\b"
    r"|\b(?:i|we) (?:do not|don'?t|cannot|can'?t|will not|won'?t) (?!know|think|see|mean|believe|wait|remember)"
    r"|\b(?:favou?rite|preference|aversion|allerg|intoleran|phobi|fear of|dislike)"
)
_OPENS_COMMAND = re.compile(
    r"(?:(?:and|now|so|oh|hey|ok|okay|please|just|don'?t|(?:can|could|will|would) you) )*"
    r"(?:turn|switch|play|pause|resume|stop|start|set|cancel|skip|repeat|open|close|raise|lower|dim|mute|speak|say|spell|"
    r"sing|dance|read|show|tell|give|bring|take|put|make|come|go|move|look|listen|wait|hang|hold|be|wake|call|count)\b"
    r"(?!(?: (?!me )[\w']+){0,3} (?:is|was|are|were|has|went|starts)\b)"  # "dance class is at five"
)
_PLEASANTRIES = frozenset(
    terms(
        """hello hi hey hiya bye goodbye good morning afternoon evening night thanks thank welcome sorry sure fine great
        nice cool awesome right alright well wow whoa haha lol hmm huh yay nope nah maybe anyway never mind see later
        guess know mean got sounds problem worries"""
    )
)
_SENTENCE = re.compile(r"[^.!?？。]+[.!?？。]*")


def opens_question(spoken: str) -> bool:
    """Tells a question by its word order, since recognisers give no question mark."""
    return bool(_OPENS_QUESTION.match(spoken))


def opens_command(spoken: str) -> bool:
    return bool(_OPENS_COMMAND.match(spoken))


def is_pleasantry(found: list[str]) -> bool:
    """Whether these terms are all greetings, thanks or acknowledgements."""
    return _PLEASANTRIES.issuperset(found)


def _carries_news(spoken: str, asks: bool) -> bool:
    """A question or a command can: "did you know I can whistle", "I won, didn't I?", "tell Mum that I passed"."""
    if asks:
        return bool(_TELLS_BY_ASKING.match(spoken))
    return not opens_command(spoken) or " i " in spoken.replace("'", " ")


def traits(text: str) -> Trait:
    asks, statements = False, []
    for sentence in _SENTENCE.findall(text):
        if spoken := " ".join(words(sentence)):
            asks = sentence[-1] in "?？" or (sentence[-1] not in ".!。" and opens_question(spoken))
            if _carries_news(spoken, asks):
                statements.append(spoken)
    stated = " . ".join(statements)
    found = Trait.QUESTION if asks else Trait(0)
    if is_pleasantry(terms_of(stated.replace(" . ", " ").split())):
        found |= Trait.TELLS_NOTHING
    if _FIRST_PERSON.search(stated):
        found |= Trait.FIRST_PERSON
    if _PREFERENCE.search(stated):
        found |= Trait.PREFERENCE
    return found
