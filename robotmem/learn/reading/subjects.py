"""Whom a clause is about."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Literal, NamedTuple

from robotmem.learn.grammar.clauses import Clause
from robotmem.learn.grammar.lexicon import Tag
from robotmem.learn.grammar.words import Word, Words, phrase, sentences, spoken, written
from robotmem.learn.reading.setting import Setting
from robotmem.learn.vocabulary import PETS, RELATIONS, SOLE_RELATIONS, TITLES, stems
from robotmem.text.gist import SPEAKER

_MALE = stems(
    "brother father son husband boyfriend uncle grandfather nephew stepfather stepdad stepbrother grandson mr"
)
_FEMALE = stems("sister mother daughter wife girlfriend aunt auntie grandmother gran nan niece stepmum stepmom mrs ms")
_THIRD_PERSONS = frozenset({"he", "she", "it", "they", "his", "her", "its", "their"})
_TURNS_A_PRONOUN_REACHES = 4


@dataclass(frozen=True, repr=False)
class Subject:
    kind: Literal["speaker", "group", "relation", "named", "owned", "listener", "other"]
    """`group` is "we"; `relation` is "my aunt" or "Aunt Jo"; `owned` is "my bike"."""
    key: str
    """The same for each way of naming them."""
    name: str | None = None
    unique: bool = True
    """False of "my friend", who may be another one each time."""

    @property
    def is_speaker(self) -> bool:
        return self.kind in ("speaker", "group")


class Antecedent(NamedTuple):
    words: Words
    turn: str | None
    """None if it is in the turn being read."""


def subject_of(words: Words, setting: Setting) -> Subject:
    words = [word for word in words if word.tag is not Tag.PAUSE]
    lows = [word.low for word in words]
    if lows == ["i"]:
        return Subject("speaker", SPEAKER)
    if lows == ["we"] or (("i" in lows or "me" in lows) and "and" in lows):
        return Subject("group", SPEAKER)
    if not words or "you" in lows or "your" in lows:
        return Subject("listener", "you")
    key = " ".join(word.stem for word in words if word.tag not in (Tag.DETERMINER, Tag.OWNS))
    mine, titled = lows[0] in ("my", "our"), words[0].stem in TITLES
    if "'s" in lows or "and" in lows:
        owner = subject_of(words[: lows.index("'s" if "'s" in lows else "and")], setting)
        return Subject("other" if owner.kind == "other" and not mine else "owned", key, unique=owner.unique)
    if name := name_in(words):
        if mine or titled or words[0].is_name:
            return Subject(
                "relation" if mine or titled else "named", name.lower().split()[-1] if titled else name.lower(), name
            )
    elif (mine or titled or (lows[0] == "the" and words[-1].stem in RELATIONS - PETS)) and words[-1].stem in RELATIONS:
        name = known_as(words[-1].stem, setting)
        return Subject("relation", name.lower() if name else key, name, bool(name) or words[-1].stem in SOLE_RELATIONS)
    return Subject("owned" if mine or "my" in lows else "other", key)


def name_in(words: Words) -> str | None:
    """The name that a phrase ends with, with its title."""
    start = len(words)
    while start and words[start - 1].is_name:
        start -= 1
    if start == len(words):
        return None
    titled = (
        start
        and words[start - 1].stem in TITLES
        and (start == 1 or words[start - 2].tag not in (Tag.DETERMINER, Tag.ADJECTIVE))
    )
    name = written(words[start - 1 if titled else start :])
    return name[0].upper() + name[1:]


def known_as(role: str, setting: Setting) -> str | None:
    """The name of the speaker's only sister, say. One of many friends cannot be told that way."""
    names = {mention.name for mention in setting.known if mention.role and phrase(mention.role)[-1].stem == role}
    return names.pop() if len(names) == 1 and role not in stems("friend cousin colleague classmate neighbor") else None


def without_pronoun(clause: Clause, said: Words, setting: Setting) -> tuple[Clause, str | None]:
    """Replaces a subject such as "she" or "his name" if only one person can be meant. Also gives that turn's id."""
    if not clause.subject or clause.subject[0].low not in _THIRD_PERSONS:
        return clause, None
    pronoun, *owned = clause.subject
    found = _antecedent(pronoun.low, said, setting)
    if not found:
        return clause, None
    return replace(clause, subject=[*found.words, *(phrase("'s") if owned else ()), *owned], implied=False), found.turn


def _antecedent(pronoun: str, said: Words, setting: Setting) -> Antecedent | None:
    for turn, words in _backwards(said, setting):
        fitting = {spoken(someone[-1:]): someone for someone in _people(words, setting) if _fits(pronoun, someone)}
        if fitting:
            return Antecedent(fitting.popitem()[1], turn) if len(fitting) == 1 else None
    return None


def _backwards(said: Words, setting: Setting) -> Iterator[tuple[str | None, Words]]:
    yield None, said
    for turn in reversed(setting.earlier[-_TURNS_A_PRONOUN_REACHES:]):
        if not turn.by_person:
            if re.search(r"\b(?:my|our|once upon)\b|[a-z,] [A-Z][a-z]+ (?:is|was|has)\b", turn.text):
                return  # the robot has brought up someone else
            continue
        words = [word for sentence in sentences(turn.text, setting.names) for word in sentence.words]
        yield turn.id, words
        if not any(word.low in _THIRD_PERSONS for word in words):
            return


def _people(words: Words, setting: Setting) -> Iterator[list[Word]]:
    """Each person or pet that the words bring up, as the speaker would refer to them."""
    people = {mention.name.lower() for mention in setting.known if mention.type in ("person", "pet")}
    place = 0
    while place < len(words):
        word, start = words[place], place
        place += 1
        opening = [other.low for other in words[max(0, start - 5) : start]]
        owned = {"my", "our"}.intersection(opening[-3:]) or {"have", "got", "adopted"}.intersection(opening)
        if word.stem in RELATIONS and (owned or word.stem in TITLES):
            if place < len(words) and words[place].stem in RELATIONS:
                continue
            place += place < len(words) and words[place].low in ("called", "named", ",")
            name = []
            while place < len(words) and words[place].is_name:
                name.append(words[place])
                place += 1
            yield [
                *(phrase("my") if owned else ()),
                *(words[start - 1 : start] if opening[-1:] in (["best"], ["guinea"]) else ()),
                word,
                *name,
            ]
        elif word.is_name and (word.low in people or (start == 0 and words[1:2] and words[1].tag is not Tag.PAUSE)):
            yield [word]


def _fits(pronoun: str, someone: Words) -> bool:
    roles = {word.stem for word in someone}
    several = any(word.tag is Tag.PLURAL for word in someone)
    if pronoun in ("they", "their") or several:
        return several and pronoun in ("they", "their")
    if pronoun in ("it", "its"):
        return bool(roles & PETS)
    return roles.isdisjoint(_FEMALE if pronoun in ("he", "his") else _MALE)
