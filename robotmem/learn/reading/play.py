"""Pretend play and jokes, which reach across turns."""

import re
from collections.abc import Sequence

from robotmem.learn.reading.setting import Earlier
from robotmem.text.terms import terms

_OPENS = re.compile(
    r"\b(?:let'?s|let us|can we|shall we|we can|want to|wanna|how about we|you|now) (?:\w+ )?(?:pretend|imagine|make.believe|role.?play)"
    r"|^\W*(?:(?:ok|okay|now|so|hey)\W+)*(?:pretend|imagine)\b|\b(?:i'?m|we'?re|i am|we are) pretending"
    r"|\blet'?s (?:play|be) (?:house|school|shops?|doctors?|pirates|spies|superheroes|princesses|astronauts|dinosaurs|mum|mom|pretend|a game where)"
    r"|\byou(?:'?ll| can)? be (?:the|a|an|my) \w+.{0,30}\bi(?:'?ll be|'?m| am| will be| can be)\b|\bi'?ll be (?:the|a|an) \w+.{0,30}\byou(?:'?ll| can)? (?:be|are|'re)\b"
    r"|\bonce upon a time\b|\bopposite day\b|\blet'?s (?:make up|tell) a story",
    re.I,
)
_CLOSES = re.compile(
    r"\b(?:stop|stopped|done|finished|no more|enough|not|quit) (?:\w+ )?(?:pretend|play|game)|\b(?:for real|in real life|really though|seriously|the end|game over|back to (?:normal|real)|game'?s over|game is over)"
    r"|\b(?:don'?t|do not) want to (?:play|pretend)",
    re.I,
)
_JOKE = re.compile(
    r"\b(?:(?:just|only|i'?m|i am|i was|was just) (?:kidding|joking|teasing|messing)|jk|not really|made (?:that|it) up|i lied|that was a (?:joke|lie)|that'?s not true|april fools?)\b(?=\W*(?:$|i\b|im\b|my\b|lol|ha|with you|though|about))",
    re.I,
)


def real_part(text: str, earlier: Sequence[Earlier]) -> str:
    """The part of a turn that is neither play nor taken back as a joke."""
    text = text.replace("’", "'")
    if joke := _joke(text, earlier):
        text = text[joke.end() :]
    if opening := _OPENS.search(text):
        closing = _CLOSES.search(text, opening.end())
        return text[: opening.start()] if not closing else f"{text[: opening.start()]}. {text[closing.end() :]}"
    if _is_playing(text, earlier):
        closing = _CLOSES.search(text)
        return "" if not closing else text[closing.end() :] or text[: closing.start()]
    return text


def takes_back(text: str, earlier: Sequence[Earlier]) -> bool:
    """The turn opens by saying that the one before was a joke."""
    joke = _joke(text.replace("’", "'"), earlier)
    return bool(joke) and joke is not None and len(text[: joke.start()].split()) <= 2


def _joke(text: str, earlier: Sequence[Earlier]) -> re.Match[str] | None:
    joke = _JOKE.search(text)
    # "Not really" is more often an answer than a retraction.
    return (
        None
        if joke and joke[0].lower() == "not really" and (joke.end() < len(text.rstrip(".! ")) or joke.start() < 8)
        else joke
    )


def _is_playing(text: str, earlier: Sequence[Earlier]) -> bool:
    """Play goes on once the other side has joined in, or while the talk stays with what was imagined."""
    for place in reversed(range(len(earlier))):
        turn = earlier[place]
        said = turn.text.replace("’", "'")
        if turn.by_person and _CLOSES.search(said):
            return False
        if _OPENS.search(said) and (turn.by_person or "once upon" not in said.lower()):
            joined = not turn.by_person or any(not later.by_person for later in earlier[place:])
            return (
                joined
                or bool(re.match(r"\W*(?:and|now|then|you|we)\b", text, re.I))
                or not set(terms(said)).isdisjoint(terms(text))
            )
    return False
