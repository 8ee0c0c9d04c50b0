"""Turns a person's own words to the third person."""

from collections.abc import Iterator

from robotmem.learn.grammar.lexicon import Tag
from robotmem.learn.grammar.verbs import is_base, skip_adverbs
from robotmem.learn.grammar.words import Word, Words
from robotmem.learn.vocabulary import SAME_IN_THE_PAST

_LATER = {"i": "they", "me": "them", "my": "their", "mine": "theirs", "myself": "themselves"}
_GROUP = {"we": "they", "us": "them", "our": "their", "ours": "theirs", "ourselves": "themselves"}
_SINGULAR = {"am": "is", "are": "is", "were": "was", "have": "has", "do": "does", "go": "goes"}
_PLURAL = {"am": "are", "was": "were"}


def third_person(words: Words, speaker: str, listener: str, named: bool = False) -> str:
    """The speaker is named once and is "they" afterwards, since their gender is not known."""
    texts = [word.text for word in words]
    for place, word in enumerate(words):
        before = words[place - 1].low if place else ""
        if word.low in _LATER or word.low in _GROUP:
            # "Mia and they went" would be hard to read, and "Mia told them" could be about anyone.
            ambiguous = before == "and" and word.low in ("i", "me") and place <= 4
            texts[place] = (_LATER | _GROUP)[word.low] if named and not ambiguous else _named(word.low, speaker)
            if word.low == "i" and not ambiguous:
                for verb in _verbs_of(words, place):
                    texts[verb] = _PLURAL.get(words[verb].low, texts[verb]) if named else singular(words[verb])
            named = True
        elif word.low in ("you", "yourself", "your", "yours"):
            texts[place] = f"{listener}'s" if word.low in ("your", "yours") else listener
            for verb in _verbs_of(words, place) if word.low == "you" and _is_subject(words, place) else ():
                texts[verb] = singular(words[verb])
        elif place == 0 and not word.is_name and named:
            texts[place] = word.low
    return " ".join(texts).replace(" 's", "'s").replace(" ,", ",").replace("can not", "cannot").strip(", ")


def as_sentence(text: str) -> str:
    return f"{text[0].upper()}{text[1:]}."


def _named(pronoun: str, speaker: str) -> str:
    if pronoun in ("my", "mine", "our", "ours"):
        return f"{speaker}'s"
    return f"{speaker} and others" if pronoun in _GROUP else speaker


def _is_subject(words: Words, place: int) -> bool:
    return place == 0 or words[place - 1].tag in (Tag.CONJUNCTION, Tag.WH) or words[place - 1].low in ("that", "think")


def _verbs_of(words: Words, subject: int) -> Iterator[int]:
    """The places of the verbs that agree with a subject: "I read and write"."""
    place = skip_adverbs(words, subject + 1)
    if place < len(words):
        yield place
        if place + 2 < len(words) and words[place + 1].low in ("and", "or") and is_base(words[place + 2]):
            yield place + 2


def singular(verb: Word) -> str:
    low = verb.low
    if low in _SINGULAR:
        return _SINGULAR[low]
    if verb.tag not in (Tag.BASE, Tag.NOUN, Tag.ADJECTIVE) and low != "like":
        return verb.text
    if low in SAME_IN_THE_PAST and low != "read":
        return low
    if low.endswith(("s", "sh", "ch", "x", "z")):
        return f"{low}es"
    return f"{low[:-1]}ies" if low.endswith("y") and low[-2:-1] not in "aeiou" else f"{low}s"
