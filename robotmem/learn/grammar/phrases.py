"""The words of a phrase that carry its meaning."""

from collections.abc import Container

from robotmem.learn.grammar.lexicon import Tag
from robotmem.learn.grammar.words import Word, Words
from robotmem.text.dates import spoken_number
from robotmem.text.terms import STOP_WORDS

_EMPTY_TAGS = frozenset(
    {Tag.PAUSE, Tag.ADVERB, Tag.INTERJECTION, Tag.OWNS, Tag.PREPOSITION, Tag.PRONOUN, Tag.DETERMINER}
)
_PHRASE_OPENERS = frozenset({Tag.PREPOSITION, Tag.CONJUNCTION, Tag.PAUSE, Tag.WH, Tag.NOT})
_NO_DETAIL = frozenset("new called named name lot longer well old year years".split())
_DEGREES = frozenset({"bit", "little", "tad", "lot"})


def content(words: Words) -> list[Word]:
    return [word for word in words if word.tag not in _EMPTY_TAGS and (word.is_name or word.low not in STOP_WORDS)]


def first_phrase(words: Words) -> list[Word]:
    """The object itself, without what follows it: "a red bike" of "a red bike with a bell"."""
    found: list[Word] = []
    for word in words:
        opens_another = word.tag in _PHRASE_OPENERS or word.low in ("called", "named", "that")
        if opens_another and word.low not in ("of", "and") and content(found):
            break
        found.append(word)
    return found


def first_content(words: Words) -> Word | None:
    """The first word that means something, past "a bit" and the like."""
    return next((word for word in content(words) if word.low not in _DEGREES), None)


def head_noun(words: Words) -> Word | None:
    """The "bike" of "a red bike with a bell"."""
    return next(reversed(content(first_phrase(words))), None)


def meaning(words: Words) -> frozenset[str]:
    """The stems by which two wordings are compared. "Seven" and "7" are one."""
    telling = (word for word in content(words) if word.is_name or word.low not in _NO_DETAIL)
    return frozenset(str(spoken_number(word.low) or word.stem.replace(" ", "_")) for word in telling)


def has_word(words: Words, *wanted: str) -> bool:
    return any(word.low in wanted for word in words)


def has_stem(words: Words, stems: Container[str]) -> bool:
    return any(word.stem in stems for word in words)


def has_tag(words: Words, *tags: Tag) -> bool:
    return any(word.tag in tags for word in words)
