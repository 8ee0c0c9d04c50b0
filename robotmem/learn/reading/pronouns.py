"""What "she", "it" or "mine" stands for. A wrong guess would invent a fact, so any doubt leaves the pronoun alone."""

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from robotmem.learn.grammar.clauses import Clause
from robotmem.learn.grammar.lexicon import Tag
from robotmem.learn.grammar.phrases import has_stem, has_tag, has_word
from robotmem.learn.grammar.words import Word, Words, matched, phrase, sentences, spoken
from robotmem.learn.reading.relatives import role_in
from robotmem.learn.reading.setting import Setting
from robotmem.learn.vocabulary import PETS, RELATIONS, TITLES, forms, stems
from robotmem.text.terms import terms

TURNS_IN_REACH = 4

_MALE = stems("brother father son husband boyfriend uncle grandfather nephew stepdad stepbrother grandson mr")
_FEMALE = stems("sister mother daughter wife girlfriend aunt auntie grandmother gran nan niece stepmum stepmom mrs ms")
_OF_A_PET = stems("called named like love hate eat sleep live bite bark")
_THIRD_PERSONS = forms("he she it they his her its their")
_LAST_OBJECT = re.compile(
    r"(?:.* )?i (?:\w+ly )?(?:(?P<owned>(?:have|drive|own|got) an?)|love|like|play|enjoy) "
    r"(?P<thing>(?!it\b|that\b|to\b)\S+(?: \S+)?)$"
)
_BRINGS_UP_ANOTHER = re.compile(r"\b(?:[Mm]y|[Oo]ur|[Oo]nce upon)\b|[a-z,] [A-Z][a-z]+ (?:is|was|has)\b")


class Antecedent(NamedTuple):
    words: Words
    turn: str | None = None
    """None if it is in the turn being read."""


def without_pronoun(clause: Clause, said: Words, setting: Setting) -> tuple[Clause, str | None]:
    """`said` is what came before in the same turn. Also gives the id of another turn whose words were taken."""
    opening, owned = spoken(clause.subject[:1]), clause.subject[1:]
    if opening in ("favourite", "favorite", "name"):
        return replace(clause, subject=phrase(f"my {spoken(clause.subject)}")), None
    if opening == "mine":
        found = _what_is_mine(said, setting)
    else:
        # "It" is seldom a pet, unless it does what a pet does.
        animate = opening in _THIRD_PERSONS and (opening != "it" or has_stem(clause.predicate[:2], _OF_A_PET))
        found = _person_meant(opening, said, setting) if animate else None
        found = found or _thing_meant(clause, said)
    if not found:
        return clause, None
    return replace(clause, subject=[*found.words, *(phrase("'s") if owned else ()), *owned], implied=False), found.turn


def _what_is_mine(said: Words, setting: Setting) -> Antecedent | None:
    """As in "What's your favourite fruit? Mine is mango"."""
    for turn, text in [(None, spoken(said)), *((one.id, one.text.lower()) for one in setting.earlier[-1:])]:
        if things := re.findall(r"\b(?:my|your) (favou?rite \w+|birthday|name)", text):
            return Antecedent(phrase(f"my {things[-1]}"), turn)
    return None


def _thing_meant(clause: Clause, said: Words) -> Antecedent | None:
    """The object just before "it is my favourite" or, if the speaker has it, before "it is red"."""
    if spoken(clause.subject) not in ("it", "that", "they") or clause.verb != "be":
        return None
    if not (found := matched(_LAST_OBJECT, [word for word in said if word.tag is not Tag.PAUSE])):
        return None
    if has_word(clause.rest[:2], "my"):
        return Antecedent(found["thing"]) if has_stem(clause.rest, {"favorit", "passion", "hobbi"}) else None
    return Antecedent([*phrase("my"), found["thing"][-1]]) if "owned" in found else None


def _person_meant(pronoun: str, said: Words, setting: Setting) -> Antecedent | None:
    for turn, words in _backwards(pronoun, said, setting):
        fitting = {someone[-1].low: someone for someone in _people(words, setting) if _fits(pronoun, someone)}
        if fitting:
            return Antecedent(fitting.popitem()[1], turn) if len(fitting) == 1 else None
    return None


def _backwards(pronoun: str, said: Words, setting: Setting) -> Iterator[tuple[str | None, Words]]:
    """This turn so far, and then the person's earlier turns for as long as they go on about the same someone."""
    yield None, said
    for turn in reversed(setting.earlier[-TURNS_IN_REACH:]):
        if not turn.by_person:
            if _BRINGS_UP_ANOTHER.search(turn.text):
                return
            continue
        if pronoun in ("it", "its") and PETS.isdisjoint(terms(turn.text)):
            return
        words = [word for sentence in sentences(turn.text, setting.names) for word in sentence.words]
        yield turn.id, words
        if not has_word(words, *_THIRD_PERSONS):
            return


def _people(words: Words, setting: Setting) -> Iterator[list[Word]]:
    """Each person or pet that the words bring up, as the speaker would refer to them."""
    met = {one.key for one in setting.known if one.type in ("person", "pet")}
    for place, word in enumerate(words):
        before, after = words[max(0, place - 5) : place], words[place + 1 : place + 4]
        owned = has_word(before[-3:], "my", "our") or has_word(before, "have", "got", "adopted")
        if word.stem in RELATIONS and (owned or word.stem in TITLES) and not has_stem(after[:1], RELATIONS):
            name = after[1:2] if has_word(after[:1], "called", "named", ",") else after[:1]
            yield [*phrase("my" if owned else ""), *role_in([*before, word]), *(one for one in name if one.is_name)]
        elif word.is_name and (word.low in met or (not place and not has_tag(after[:1], Tag.PAUSE))):
            yield [*phrase("my"), before[-1], word] if has_stem(before[-1:], RELATIONS) else [word]


def _fits(pronoun: str, someone: Words) -> bool:
    several = has_tag(someone, Tag.PLURAL)
    if several or pronoun in ("they", "their"):
        return several and pronoun in ("they", "their")
    if pronoun in ("it", "its"):
        return has_stem(someone, PETS)
    return not has_stem(someone, _FEMALE if pronoun in ("he", "his") else _MALE)
