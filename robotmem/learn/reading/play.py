"""Pretend play and jokes, which reach across turns."""

import re
from collections.abc import Sequence

from robotmem.learn.reading.setting import Earlier
from robotmem.learn.vocabulary import either, pattern
from robotmem.text.terms import terms

_I_AM, _YOU_ARE = either("i'?m; i am; i'?ll be; i (?:will|can) be"), either("you'?re; you are; you(?:'ll| can)? be")
_PRETEND = either("pretend; make.believe; role.?play; imagine (?:that )?(?:i|we|you)")
_OPENS = pattern(
    rf"""(?:let'?s|let us|(?:can|shall|about) we|we can|want to|wanna|now) (?:\w+ )?{_PRETEND};
    ^(?:(?:ok|okay|now|so|hey)\W+)*{_PRETEND}; (?:i'?m|we'?re|i am|we are) pretending; let'?s be \w+s;
    let'?s play (?:house|school|shops?|doctors?|pirates|spies|superheroes|princesses|astronauts|pretend|a game where);
    {_I_AM} the \w+.{{0,20}}\b{_YOU_ARE} the; {_YOU_ARE} the \w+.{{0,20}}\b{_I_AM} the;
    you be (?:the|an?|my); once upon a time; opposite day; let'?s make up a story"""
)
_OPENING_CLUES = ("pretend", "believe", "role", "imagine", "let", "you be", "upon", "opposite")
_CLOSES = pattern(
    r"""(?:stop|stopped|done|finished|no more|enough|not|quit) (?:\w+ )?(?:pretend|play|game)\w*; for real;
    in real life; really though; seriously; the end; game(?:'?s| is)? over; back to (?:normal|real)\w*;
    (?:don'?t|do not) want to (?:play|pretend)"""
)
_JOKING = either(
    """(?:just|only|i'?m|i am|i was) (?:kidding|joking|teasing|messing); jk; made (?:that|it) up; i lied;
    that was a (?:joke|lie); that'?s not true; april fools?"""
)
_JOKE = pattern(
    rf"""{_JOKING}(?=\W*(?:$|i\b|im\b|my\b|lol|ha|with you|though|about));
    (?<=.{{12}})not(?: really|(?<=[.!,] not))(?=\W*$)"""
)
_CARRIES_ON = re.compile(r"\W*(?:and|now|then|you|we)\b", re.I)


def real_part(text: str, earlier: Sequence[Earlier]) -> str:
    """The part of a turn that is neither play nor taken back as a joke."""
    text = _plain(text)
    if joke := _JOKE.search(text):
        text = text[joke.end() :]
    if opening := _opening(text):
        closing = _CLOSES.search(text, opening.end())
        return f"{text[: opening.start()]}. {text[closing.end() :] if closing else ''}"
    if not _is_playing(text, earlier):
        return text
    closing = _CLOSES.search(text)
    return (text[closing.end() :].strip(".! ") or text[: closing.start()]) if closing else ""


def takes_back(text: str) -> bool:
    """The turn opens by saying that the one before was a joke."""
    joke = _JOKE.search(_plain(text[:60]))
    return joke is not None and len(text[: joke.start()].split()) <= 2


def _is_playing(text: str, earlier: Sequence[Earlier]) -> bool:
    """Play goes on once the other side has joined in, or while the talk stays with what was imagined."""
    for place in reversed(range(len(earlier))):
        turn, later = earlier[place], earlier[place + 1 :]
        opening = _opening(_plain(turn.text))
        if not opening or not (turn.by_person or re.match("let|shall|want|you be", opening[0], re.I)):
            continue
        if any(other.by_person and _CLOSES.search(_plain(other.text)) for other in (turn, *later)):
            return False
        joined = not turn.by_person or any(not other.by_person for other in later)
        return joined or bool(_CARRIES_ON.match(text)) or not set(terms(turn.text)).isdisjoint(terms(text))
    return False


def _opening(text: str) -> re.Match[str] | None:
    low = text.lower()
    casts_roles = low.count("the ") > 1 and "you" in low
    likely = casts_roles or any(clue in low for clue in _OPENING_CLUES)
    return _OPENS.search(text) if likely else None


def _plain(text: str) -> str:
    return text.replace("’", "'")
