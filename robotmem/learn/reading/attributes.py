"""Which attribute of its subject a lasting clause gives, so that other wordings of it can be recognised."""

import re
from dataclasses import dataclass, replace

from robotmem.learn import vocabulary as known
from robotmem.learn.grammar.clauses import Clause
from robotmem.learn.grammar.lexicon import Tag
from robotmem.learn.grammar.phrases import content, first_phrase, has_tag, has_word, meaning
from robotmem.learn.grammar.statements import Statement
from robotmem.learn.grammar.words import Words, phrase, spoken, written
from robotmem.learn.reading import relatives
from robotmem.learn.reading.slots import slot_of
from robotmem.learn.reading.subjects import Subject
from robotmem.text.dates import spoken_number
from robotmem.text.gist import ENDED, SINGLE_VALUED, SPEAKER, Gist

LONGEST_CORE_VALUE = 6

_CORE_KEYS = known.classes(
    name="name", age="age", birthday="birthday", home="home region", work="job employer", school="school grade",
    allergies="allergy", interests="like",
)  # fmt: skip
_RELATIONS = {
    "home": "lives in",
    "region": "lives in",
    "school": "goes to",
    "employer": "works at",
    "origin": "comes from",
    "like": "likes",
}
_KINDS_OF_SCHOOL = known.stems("school primary elementary")
_ADDS = re.compile(r"\b(?:also|another|second|other|sometimes|on \w+s$)\b")
_LOSES_WORK = re.compile(r"retired|(?:quit|lost|left) (?:my|his|her|the) job|(?:got|was|been) (?:fired|laid off)")


@dataclass(repr=False)
class Attribute:
    gist: Gist
    value: Words = ()
    core: tuple[str, str] | None = None
    relation: str | None = None
    """How the subject stands to a name in the value."""


def attribute_of(statement: Statement, subject: Subject) -> Attribute:
    if naming := relatives.naming_in(statement.main):
        found = Attribute(relatives.gist_of(*naming), core=relatives.core_of(*naming))
    elif ending := _ending(statement.main, subject):
        return Attribute(ending)
    else:
        found = _in_slot(statement, subject)
    opening = [word for word in statement.main.words if word.tag is not Tag.DETERMINER]
    found.gist = replace(
        found.gist,
        replaces=frozenset() if _ADDS.search(spoken(statement.main.words)) else found.gist.replaces,
        corrects=has_word(opening, "actually", "no", "mean", "meant", "sorry", "instead"),
    )
    return found


def _in_slot(statement: Statement, subject: Subject) -> Attribute:
    clause = statement.main
    assert clause.verbs
    owner, slot, value = slot_of(clause, subject)
    negated = clause.verbs.negated != (clause.verb in known.DISLIKING)
    negated |= clause.verbs.tense == "former" or has_word(value[:1], "no")
    thing = first_phrase(value)
    details = [*value, *(word for other in (*statement.before, *statement.after) for word in other.body)]
    counts = [spoken_number(word.low) for word in thing if word.tag is Tag.NUMBER and slot == "have"]
    unsaid = _KINDS_OF_SCHOOL if slot == "school" else frozenset(map(str, counts))
    gist = Gist(owner, slot, meaning(thing) - unsaid, meaning(details) - unsaid, negated, next(iter(counts), None))
    if negated:
        return Attribute(gist, thing)
    if subject.unique and gist.value and (slot in SINGLE_VALUED or slot.startswith("the ")):
        moves = clause.verb in ("move", "reloc", "emigr") and slot != "school"
        left_behind = {"dwelling", "home"} if slot == "region" else {"dwelling"}
        gist = replace(gist, replaces=frozenset({slot, *(left_behind if moves else ())}))
    return Attribute(gist, thing, _core(slot, thing) if owner == SPEAKER else None, _RELATIONS.get(slot))


def _ending(clause: Clause, subject: Subject) -> Gist | None:
    if not clause.verbs or clause.verbs.negated or clause.verbs.tense not in ("past", "perfect"):
        return None
    predicate = spoken(clause.predicate)
    if re.match("died|passed away", predicate) and subject.kind in ("relation", "named") and subject.unique:
        who = meaning(phrase(subject.name)) if subject.name else frozenset(subject.key.split()[-1:])
        return Gist(SPEAKER, ENDED, who, who, replaces=frozenset({"have"}))
    if _LOSES_WORK.match(predicate):
        return Gist(subject.key, ENDED, frozenset(), replaces=frozenset({"job", "employer"}))
    if clause.verb in known.ENDING or re.match("(?:gave|given) up|dropped out", predicate):
        value = meaning(first_phrase(clause.predicate[1:]))
        return Gist(subject.key, ENDED, value, value)
    return None


def _core(slot: str, thing: Words) -> tuple[str, str] | None:
    telling = [word for word in content(thing) if word.low != "lot"]
    if not telling or has_word(thing, "i", "me", "my", "our", "it"):
        return None
    counted = slot == "have" and has_tag(thing[:1], Tag.NUMBER)
    words = thing[0 if counted else thing.index(telling[0]) : thing.index(telling[-1]) + 1]
    if slot == "have":
        key = relatives.core_key(telling[-1])
    elif slot.startswith("the favorit"):
        key = None if telling[-1].stem in known.COLOURS else "interests"
    else:
        key = _CORE_KEYS.get(slot.removeprefix("the "))
    return (key, written(words)) if key and len(words) <= LONGEST_CORE_VALUE else None
