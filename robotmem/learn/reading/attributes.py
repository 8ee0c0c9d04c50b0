"""Which attribute of its subject a lasting clause gives, so that other wordings of it can be recognised."""

import re
from dataclasses import dataclass, replace
from typing import NamedTuple

from robotmem.learn import vocabulary as known
from robotmem.learn.grammar import lexicon
from robotmem.learn.grammar.clauses import Clause
from robotmem.learn.grammar.lexicon import Tag
from robotmem.learn.grammar.statements import Statement
from robotmem.learn.grammar.words import NOMINAL, Word, Words, matched, phrase, spoken, written
from robotmem.learn.reading.lasting import content, first_phrase
from robotmem.learn.reading.places import is_region
from robotmem.learn.reading.subjects import Subject
from robotmem.text.dates import spoken_number
from robotmem.text.gist import ENDED, SINGLE_VALUED, SPEAKER, Gist

_SCHOOL = r"(?:school|academy|primary|elementary|high|middle|college|university|uni|nursery|kindergarten|preschool)"
_NO_EMPLOYER = r"(?:nights?|home|weekends?|fun|money|free|least|\S+ (?:hours?|days?|years?)|\d|my (?:desk|own))\b"
_ANY_SCHOOL = r"(?:an? |the )?(?:high|middle|primary|secondary|elementary|sunday|summer|dance|drama|swim\w*|driving|night|same) school"
_A_SCHOOL = rf"(?!{_ANY_SCHOOL})(?P<value>(?:[^ ,]+ ){{1,4}}{_SCHOOL}\b(?: {_SCHOOL}\b)?|(?:the )?university of \S+)"
_BE = "(?:am|is|are|was|were|been|be)"
_MOVED = "(?:moved|relocated|emigrated|switched|transferred|changed)"
_VALUE = "(?P<value>.+)"
_PREDICATES = [
    (slot, re.compile(pattern))
    for slot, pattern in [
        ("school", rf"(?:go|goes|going|{_MOVED}|start\w*|stud\w+|{_BE}(?: a \w+)?) (?:from .+ )?(?:to|at) (?!school){_A_SCHOOL}"),
        ("school", rf"(?:attends?|attending|started|joined) {_A_SCHOOL}"),
        ("school", rf"(?:(?:go|goes|{_MOVED}) (?:to )?schools? (?:at|to)|stud(?:y|ies|ying) at) {_VALUE}"),
        ("grade", rf"(?:{_BE} in|started) (?:the )?(?P<value>\S+ grade|(?:year|grade) \S+|kindergarten)"),
        ("home", rf"(?:liv(?:e|es|ing)|resides?|{_BE} based|settled) (?:in|at|on(?= an? )|outside(?: of)?) {_VALUE}"),
        ("home", rf"(?:moved|relocated|emigrated) (?:house |home |out |over |up |down )?(?:from .+ )?(?:to|into) {_VALUE}"),
        ("job", rf"(?:work(?:s|ing)?|(?:got|have|has|started) (?:a |my )?(?:new )?(?:job|work|working)|{_BE} employed) (?:.+ )?as {_VALUE}"),
        ("employer", rf"(?:work(?:s|ing)?|(?:got|have|has|started) (?:a |my )?(?:new )?(?:job|work|working)) (?:at|for) (?!{_NO_EMPLOYER}){_VALUE}"),
        ("origin", rf"(?:{_BE}|comes?) from {_VALUE}"),
        ("name", rf"(?:{_BE} (?:called|named)|go by|changed my name to) {_VALUE}"),
        ("allergy", rf"(?:{_BE} (?:allergic|intolerant)|(?:have|has|got) an? (?:\w+ )?(?:allergy|intolerance)) to {_VALUE}"),
        ("allergy", rf"(?:have|has|got|{_BE}) (?:an? )?(?:severe |bad |mild )?(?P<value>\w+) (?:allergy|intoleran\w+)"),
        ("fear", rf"(?:{_BE} (?:scared|afraid|terrified|frightened)|(?:have|has) a (?:fear|phobia)) of {_VALUE}"),
        ("like", rf"{_BE} (?:into|an? (?:\w+ )?fan of|fond of|keen on|interested in|obsessed with|(?:crazy|mad|passionate) about) {_VALUE}"),
        ("like", rf"(?:stand|bear) {_VALUE}"),
        ("have", rf"(?:have|has|got|owns?|adopted|rescued|bought) {_VALUE}"),
    ]
]  # fmt: skip
_OWN_ATTRIBUTES = {
    "name": "name", "school": "school", "job": "job", "occup": "job", "profess": "job", "age": "age", "home": "home",
    "hometown": "origin", "hobbi": "like", "passion": "like",
}  # fmt: skip
_ONE_AT_A_TIME = known.stems("birthday bedtime address number email surname nickname anniversary major")
_CORE_KEYS = {
    "name": "name", "age": "age", "birthday": "birthday", "home": "home", "region": "home", "job": "work",
    "employer": "work", "school": "school", "grade": "school", "allergy": "allergies", "like": "interests",
}  # fmt: skip
_RELATIONS = {
    "home": "lives in", "region": "lives in", "school": "goes to", "employer": "works at", "origin": "comes from",
    "like": "likes",
}  # fmt: skip
_NO_DETAIL = known.stems("new called named name lot longer well old year")
_KINDS_OF_SCHOOL = known.stems("school primary elementary")
_LONGEST_CORE_VALUE = 6


class Naming(NamedTuple):
    role: Words
    name: Words


@dataclass(repr=False)
class Attribute:
    gist: Gist
    value: Words = ()
    core: tuple[str, str] | None = None
    relation: str | None = None
    """How the subject stands to a name in the value."""


def attribute_of(statement: Statement, subject: Subject) -> Attribute:
    clause = statement.main
    assert clause.verbs
    if naming := naming_in(clause):
        return _relative(statement, naming)
    if ending := _ending(clause, subject):
        return Attribute(ending)
    owner, slot, value = _slot(clause, subject)
    denied = clause.verbs.negated != (clause.verb in known.DISLIKING) or spoken(value[:1]) == "no"
    denied |= clause.verbs.tense == "former"
    single = slot in SINGLE_VALUED or slot.startswith("the ")
    replaces = {slot} if single and subject.unique and not denied and not _adds(statement) else set()
    if replaces and clause.verb in ("move", "reloc", "emigr") and slot != "school":
        replaces |= {"home", "dwelling"} if slot == "region" else {"dwelling"}
    core_value = first_phrase(value)
    details = [*value, *(word for other in (*statement.before, *statement.after) for word in other.body)]
    count = _count(core_value) if slot == "have" else None
    gist = Gist(
        owner,
        slot,
        _stems(core_value, numbers=slot != "have") - (_KINDS_OF_SCHOOL if slot == "school" else frozenset()),
        _stems(details, numbers=slot != "have"),
        denied,
        count,
        frozenset(replaces),
        corrects=_corrects(statement),
    )
    core = _core(slot, value) if owner == SPEAKER and not denied else None
    return Attribute(gist, core_value, core, None if denied else _RELATIONS.get(slot))


def naming_in(clause: Clause) -> Naming | None:
    """The many ways to say that one's cat is Tom."""
    if not clause.verbs or clause.verbs.negated or clause.verbs.tense not in ("present", "perfect", "past"):
        return None
    words = [*clause.subject, *clause.predicate]
    for pattern in _NAMINGS:
        found = matched(pattern, words)
        if found and found["role"][-1].stem in known.RELATIONS:
            name = [word for word in found["name"] if word.tag is not Tag.PAUSE]
            if not name[0].is_name and (
                "called" in found or (not lexicon.is_common(name[0].low) and name[0].tag is Tag.NOUN)
            ):
                name = _as_name(name[:1])
            if (name and name[0].is_name) or (len(name) > 1 and name[0].stem in known.TITLES):
                return Naming(found["role"], name)
    return None


_ROLE = r"(?P<role>(?:[^ ,]+ ){0,3}?[^ ,]+)"
_NAME = r"(?P<name>[^ ,]+(?: [^ ,]+)?)"
_NAMINGS = [
    re.compile(pattern)
    for pattern in [
        rf"(?:my|our) {_ROLE} (?P<called>(?:'s )?name is|is called|is named) {_NAME}",
        rf"(?:i|we) (?:have|got|own|adopted) (?:an?|one) {_ROLE} (?:, )?(?P<called>called|named) {_NAME}",
        rf"(?:i|we) (?P<called>named|called) (?:my|our|the) {_ROLE} (?P<name>\S+)$",
        rf"(?:my|our) {_ROLE} is {_NAME}$",
        rf"{_NAME} is (?:my|our) {_ROLE}$",
    ]
]


def relative_claimed(role: Words, name: str | None) -> Attribute:
    """That the speaker has such a relative or pet."""
    kind = role_of(role)
    sole = (role[-1].stem in known.SOLE_RELATIONS and len(kind.split()) == 1) or kind == "best friend"
    named = _stems(phrase(name or ""))
    if sole and name:
        slot = f"the {' '.join(word.stem for word in phrase(kind))}"
        gist = Gist(SPEAKER, slot, named, named | {role[-1].stem}, replaces=frozenset({slot}))
    else:
        gist = Gist(SPEAKER, "have", frozenset({role[-1].stem}), named | {role[-1].stem})
    key = "pets" if role[-1].stem in known.PETS else "family" if role[-1].stem in known.FAMILY else None
    return Attribute(gist, core=(key, f"{kind} {name}" if name else kind) if key else None)


def role_of(words: Words) -> str:
    """The last noun, with the word before it where that makes it another role."""
    compound = len(words) > 1 and (
        words[-2].low in ("best", "guinea", "step", "half")
        or (words[-1].stem in ("teacher", "coach") and words[-2].tag is Tag.NOUN)
    )
    return spoken(words[-2:] if compound else words[-1:])


def _relative(statement: Statement, naming: Naming) -> Attribute:
    name = [word for word in naming.name if word.is_name or word.stem in known.TITLES]
    found = relative_claimed(naming.role, written(name))
    replaces = frozenset() if _adds(statement) else found.gist.replaces
    return replace(found, gist=replace(found.gist, replaces=replaces, corrects=_corrects(statement)))


def _as_name(words: Words) -> Words:
    """After "called", a word is a name however it is spelled."""
    for word in words:
        if word.tag not in (Tag.PREPOSITION, Tag.DETERMINER, Tag.PRONOUN, Tag.CONJUNCTION):
            word.is_name, word.tag, word.text = True, Tag.NOUN, word.text[0].upper() + word.text[1:]
    return words


def _slot(clause: Clause, subject: Subject) -> tuple[str, str, Words]:
    assert clause.verbs
    predicate = clause.predicate
    if clause.verb == "be" and not clause.verbs.progressive and (own := _own_attribute(clause)):
        return SPEAKER, *own
    if clause.verb in known.LIKING:
        return subject.key, "like", predicate[1:]
    historic = clause.verbs.tense == "past" and clause.verb == "be"
    for slot, pattern in () if historic else _PREDICATES:
        if found := matched(pattern, predicate):
            if slot in ("name", "home", "school", "origin") and _is_bare(place := first_phrase(found["value"])):
                _as_name(place[:1] if slot == "name" else place)
            return subject.key, _kind_of_home(found["value"]) if slot == "home" else slot, found["value"]
    value = predicate[1:]
    if clause.verb in ("be", "becom", "turn") and not historic and (slot := _described_as(value, subject)):
        return subject.key, slot, value
    return subject.key, clause.verb if clause.verbs.tense != "past" else f"did {clause.verb}", value


def _is_bare(words: Words) -> bool:
    """A recogniser writes "Derby" as "derby", but only a name comes after "live in" with no article."""
    return (
        len(words) <= 3
        and all(word.tag in NOMINAL or word.tag is Tag.GERUND for word in words)
        and words[-1].tag is not Tag.PLURAL
        and words[-1].low not in ("town", "work", "school", "home", "fear", "hope", "peace")
    ) or (len(words) in (2, 3) and words[-1].low == "school" and words[0].tag in NOMINAL)


def _own_attribute(clause: Clause) -> tuple[str, Words] | None:
    """Of "my school is Oakfield", and of "green is my favourite colour"."""
    for attribute, value in (
        (clause.subject, clause.predicate[1:]),
        (first_phrase(clause.predicate[1:]), clause.subject),
    ):
        nouns = content(attribute)
        if spoken(attribute[:1]) not in ("my", "our") or not nouns or any(word.tag is Tag.OWNS for word in attribute):
            continue
        key = " ".join(word.stem for word in nouns if word.low != "new")
        if key == "name" and value:
            return "name", _as_name(value[:1]) if len(value) == 1 else value
        if (
            key in _OWN_ATTRIBUTES
            and value
            and (key in ("hobbi", "passion", "age") or value[0].is_name or value[0].low in ("called", "a", "an", "in"))
        ):
            return _OWN_ATTRIBUTES[key], [word for word in value if word.low not in ("called", "in")]
        if (
            key == "birthday"
            or nouns[-1].stem in _ONE_AT_A_TIME
            or (key.startswith("favorit ") and nouns[-1].tag is not Tag.PLURAL)
        ):
            return f"the {key}", value
    return None


def _kind_of_home(value: Words) -> str:
    """Living in a flat, in Lyon and in France can all be true at once."""
    place = first_phrase(value)
    if is_region(spoken(place).removeprefix("the ")):
        return "region"
    return "dwelling" if place[0].tag is Tag.DETERMINER and not any(word.is_name for word in place) else "home"


def _described_as(value: Words, subject: Subject) -> str | None:
    nouns = content(first_phrase(value))
    if not nouns:
        return None
    if re.fullmatch(r"(?:\S+ ){1,2}years? old|\S+(?: \S+)?(?: and a half)?", spoken(value)) and all(
        word.tag is Tag.NUMBER or spoken_number(word.low) for word in value[:1]
    ):
        return (
            "age"
            if all(
                word.tag is Tag.NUMBER or word.stem in ("year", "old", "half") or spoken_number(word.low)
                for word in nouns
            )
            else None
        )
    if value[0].low in ("a", "an") and nouns[-1].stem in known.OCCUPATIONS:
        return "job"
    if (
        subject.kind == "speaker"
        and len(value) == 1
        and value[0].is_name
        and not value[0].low.endswith(("an", "ish", "ese", "ch", "im", "ic"))
    ):
        return "name"
    return "the colour" if len(nouns) == 1 and nouns[0].stem in known.COLOURS else None


def _ending(clause: Clause, subject: Subject) -> Gist | None:
    assert clause.verbs
    if clause.verbs.negated or clause.verbs.tense not in ("past", "perfect"):
        return None
    predicate = spoken(clause.predicate)
    if re.match(r"died|passed away", predicate) and subject.kind in ("relation", "named"):
        who = _stems(phrase(subject.key))
        return Gist(SPEAKER, ENDED, who, who, replaces=frozenset({"have"}))
    if re.match(r"retired|(?:quit|lost|left) (?:my|his|her|the) job|(?:got|was|been) (?:fired|laid off)", predicate):
        return Gist(subject.key, ENDED, frozenset(), replaces=frozenset({"job", "employer"}))
    if clause.verb in known.ENDING or re.match(r"(?:gave|given) up|dropped out", predicate):
        value = _stems(first_phrase(clause.predicate[1:]))
        return Gist(subject.key, ENDED, value, value)
    return None


def _core(slot: str, value: Words) -> tuple[str, str] | None:
    words = list(first_phrase(value))
    while words and words[0].tag in (Tag.DETERMINER, Tag.PREPOSITION) and slot != "have":
        del words[0]
    while words and (
        words[-1].tag in (Tag.CONJUNCTION, Tag.PAUSE, Tag.DETERMINER) or words[-1].low in ("lot", "more", "much")
    ):
        del words[-1]
    if (
        not content(words)
        or len(words) > _LONGEST_CORE_VALUE
        or any(word.low in ("i", "me", "my", "our", "it") for word in words)
    ):
        return None
    head = content(words)[-1].stem
    if slot == "have":
        return (
            ("pets", written(words))
            if head in known.PETS
            else ("family", written(words))
            if head in known.FAMILY
            else None
        )
    key = (
        "interests"
        if slot.startswith("the favorit") and head not in known.COLOURS
        else _CORE_KEYS.get(slot.removeprefix("the "))
    )
    return (key, written(words)) if key else None


def _stems(words: Words, numbers: bool = True) -> frozenset[str]:
    kept = (word for word in content(words) if word.is_name or word.stem not in _NO_DETAIL)
    return frozenset(_canonical(word) for word in kept if numbers or word.tag is not Tag.NUMBER)


def _canonical(word: Word) -> str:
    number = spoken_number(word.low)
    return word.stem.replace(" ", "_") if number is None else str(number)


def _count(words: Words) -> int | None:
    return next((spoken_number(word.low) for word in words if word.tag is Tag.NUMBER), None)


def _adds(statement: Statement) -> bool:
    return bool(
        re.search(r"\b(?:also|too$|as well|another|second|other|sometimes|on \w+s$)\b", spoken(statement.main.words))
    )


def _corrects(statement: Statement) -> bool:
    return any(
        word.low in ("actually", "no", "mean", "meant", "sorry", "instead") and word.tag is not Tag.DETERMINER
        for word in statement.main.words
    )
