"""The speaker's family, friends and pets, and the many ways to say that one's cat is Tom."""

import re
from typing import NamedTuple

from robotmem.learn import vocabulary as known
from robotmem.learn.grammar import lexicon
from robotmem.learn.grammar.clauses import Clause
from robotmem.learn.grammar.lexicon import Tag
from robotmem.learn.grammar.phrases import meaning
from robotmem.learn.grammar.words import Word, Words, mark_as_name, matched, spoken, written
from robotmem.text.gist import SPEAKER, Gist

_ROLE = r"(?P<role>(?:[^ ,]+ ){0,3}?[^ ,]+)"
_NAME = r"(?P<name>[^ ,]+(?: [^ ,]+)?)"
_NAMINGS = [
    re.compile(rf"(?:my|our) {_ROLE} (?P<called>(?:'s )?name is|is called|is named) {_NAME}"),
    re.compile(rf"(?:i|we) (?:have|got|own|adopted) (?:an?|one) {_ROLE} (?:, )?(?P<called>called|named) {_NAME}"),
    re.compile(rf"(?:i|we) (?P<called>named|called) (?:my|our|the) {_ROLE} (?P<name>\S+)$"),
    re.compile(rf"(?:my|our) {_ROLE} is {_NAME}$"),
    re.compile(rf"{_NAME} is (?:my|our) {_ROLE}$"),
]


class Naming(NamedTuple):
    role: Words
    name: Words


def naming_in(clause: Clause) -> Naming | None:
    if not clause.verbs or clause.verbs.negated or clause.verbs.tense not in ("present", "perfect", "past"):
        return None
    for pattern in _NAMINGS:
        found = matched(pattern, [*clause.subject, *clause.predicate])
        if found and found["role"][-1].stem in known.RELATIONS:
            first = found["name"][0]
            unheard_of = first.tag is Tag.NOUN and not lexicon.is_common(first.low)
            if first.stem not in known.TITLES and ("called" in found or unheard_of):
                mark_as_name([first])
            name = [word for word in found["name"] if word.is_name or word.stem in known.TITLES]
            if name and name[0] is first and name[-1].is_name:
                return Naming(role_in(found["role"]), name)
    return None


def role_in(words: Words) -> Words:
    """The last noun, with the word before it where that makes it another role: "best friend", "piano teacher"."""
    *before, noun = words[-2:]
    of_a_subject = noun.stem in ("teacher", "coach") and bool(before) and before[0].tag is Tag.NOUN
    return words[-2:] if of_a_subject or spoken(before) in ("best", "guinea", "step", "half") else words[-1:]


def gist_of(role: Words, name: Words) -> Gist:
    """That the speaker has such a relative."""
    kind, named = role[-1].stem, meaning(name)
    if name and (kind in known.SOLE_RELATIONS or role[0].low == "best"):
        slot = f"the {' '.join(word.stem for word in role)}"
        return Gist(SPEAKER, slot, named, named | {kind}, replaces=frozenset({slot}))
    return Gist(SPEAKER, "have", frozenset({kind}), named | {kind})


def core_of(role: Words, name: Words) -> tuple[str, str] | None:
    key = core_key(role[-1])
    return (key, f"{spoken(role)} {written(name)}".strip()) if key else None


def core_key(role: Word) -> str | None:
    return "pets" if role.stem in known.PETS else "family" if role.stem in known.FAMILY else None
