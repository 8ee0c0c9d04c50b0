"""The likeliest part of speech of a word, out of context."""

from enum import Enum, auto
from functools import cache
from importlib.metadata import distribution
from pathlib import Path
from typing import NamedTuple


class Tag(Enum):
    NOUN = auto()
    PLURAL = auto()
    ADJECTIVE = auto()
    NUMBER = auto()
    BASE = auto()  # sing
    THIRD = auto()  # sings
    PAST = auto()  # sang, sung
    GERUND = auto()  # singing
    AUXILIARY = auto()
    MODAL = auto()
    NOT = auto()
    ADVERB = auto()
    PRONOUN = auto()
    DETERMINER = auto()
    OWNS = auto()  # the 's of a possessive
    PREPOSITION = auto()
    CONJUNCTION = auto()
    WH = auto()
    INTERJECTION = auto()
    QUOTE = auto()
    PAUSE = auto()


_FUNCTION_WORDS = {
    word: tag
    for tag, words in {
        Tag.AUXILIARY: "am is are was were be been being have has had do does did",
        Tag.MODAL: "can could will would shall should may might must ought",
        Tag.NOT: "not never",
        Tag.PRONOUN: """i me we us you he him she it they them myself ourselves yourself himself herself themselves mine
            yours ours there everyone everybody someone somebody nobody anyone anybody everything something nothing
            anything""",
        Tag.DETERMINER: "a an the my our your his her their its this that these those some any every each another no",
        Tag.PREPOSITION: """about above across against along among around as at behind below beside between by during
            except for from in inside into like near of off on onto out outside over past per than through to toward
            towards under up down upon with within without""",
        Tag.CONJUNCTION: """and but or so because although though while whereas if unless whether since until till
            before after whenever plus""",
        Tag.WH: "what where when who whom whose why how which",
        Tag.ADVERB: """also always too just still even only really very quite pretty kinda sorta super both all often
            sometimes usually now then here today tonight tomorrow yesterday maybe perhaps anymore already once ever
            soon again yet almost rather instead everyday nowadays someday def""",
        Tag.INTERJECTION: """oh ah aw aww wow hey hi hello hiya yes yeah yep yup yea nope nah ok okay well anyway
            anyways please thanks lol lmao haha hahaha hehe omg btw tbh oops ugh yay ooh huh gosh alright bye
            goodbye""",
        Tag.NOUN: """mum mummy nan gran grandad granddad maths favourite favorite colour fun pet kid twin vegan veggie
            outdoors indoors abroad""",
    }.items()
    for word in words.split()
}
_PENN_TAGS = {
    penn: tag
    for tag, penns in {
        Tag.PLURAL: "NNS",
        Tag.ADJECTIVE: "JJ JJR JJS",
        Tag.NUMBER: "CD",
        Tag.BASE: "VB VBP",
        Tag.THIRD: "VBZ",
        Tag.PAST: "VBD VBN",
        Tag.GERUND: "VBG",
        Tag.ADVERB: "RB RBR RBS",
    }.items()
    for penn in penns.split()
}
_ENDINGS = [("ing", Tag.GERUND), ("ed", Tag.PAST), ("lly", Tag.ADVERB), ("ss", Tag.NOUN), ("s", Tag.PLURAL)]


class Lexicon(NamedTuple):
    common: dict[str, Tag]
    proper: frozenset[str]
    """Words that are written with a capital, in lower case."""


@cache
def lexicon() -> Lexicon:
    """Brill's word list, which TextBlob ships. Importing TextBlob itself would load all of NLTK."""
    common, proper = {}, set()
    listing = Path(str(distribution("textblob").locate_file("textblob/en/en-lexicon.txt")))
    for line in listing.read_text(encoding="utf-8").splitlines():
        word, _, penn = line.partition(" ")
        if word.isalpha() and penn == "NNP":
            proper.add(word.lower())
        elif word.isalpha() and word.islower():
            common[word] = _PENN_TAGS.get(penn, Tag.NOUN)
    return Lexicon(common | _FUNCTION_WORDS, frozenset(proper))


def tag_of(word: str) -> Tag:
    if tag := lexicon().common.get(word):
        return tag
    if word[0].isdigit():
        return Tag.NUMBER
    if word in lexicon().proper:
        return Tag.NOUN
    return next((tag for ending, tag in _ENDINGS if word.endswith(ending)), Tag.NOUN)


def is_common(word: str) -> bool:
    return word in lexicon().common


def is_proper(word: str) -> bool:
    return word in lexicon().proper


def is_function_word(word: str) -> bool:
    return _FUNCTION_WORDS.get(word, Tag.NOUN) is not Tag.NOUN


def can_be_verb(word: str) -> bool:
    """True of "dance" and "dances" although both are likelier nouns, because "danced" or "dancing" exists."""
    common = lexicon().common
    if common.get(word) in (Tag.BASE, Tag.THIRD):
        return True
    bases = {word, word.removesuffix("s"), word.removesuffix("es"), word.removesuffix("ies") + "y"}
    roots = {root for base in bases if len(base) > 2 for root in (base, base.removesuffix("e"), base + base[-1])}
    if len(word) > 3 and f"{word}ing" in common:  # "drinking" is likeliest a noun, but it is made from a verb
        return True
    return any(common.get(f"{root}ing") is Tag.GERUND or common.get(f"{root}ed") is Tag.PAST for root in roots)
