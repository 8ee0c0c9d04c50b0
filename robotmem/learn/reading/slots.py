"""The attributes that people give in many ways: "I go to", "I've switched to" and "my school is" fill one slot."""

import re
from typing import NamedTuple

from robotmem.learn import vocabulary as known
from robotmem.learn.grammar.clauses import Clause
from robotmem.learn.grammar.lexicon import Tag
from robotmem.learn.grammar.phrases import content, first_phrase, has_tag, has_word
from robotmem.learn.grammar.words import NOMINAL, Words, mark_as_name, matched, spoken
from robotmem.learn.reading.places import is_region
from robotmem.learn.reading.subjects import Subject
from robotmem.learn.vocabulary import either
from robotmem.text.dates import spoken_number
from robotmem.text.gist import SPEAKER

_BE = "(?:am|is|are|was|were|been|be)"
_VALUE = "(?P<value>.+)"
_MOVED = "(?:moved|relocated|emigrated|switched|transferred|changed)"
_SCHOOL = r"(?:school|academy|primary|elementary|high|middle|college|university|uni|nursery|kindergarten|preschool)\b"
_ANY_SCHOOL = r"(?:an? |the )?(?:high|middle|primary|secondary|elementary|sunday|summer|dance|drama|night|same) school"
_A_SCHOOL = rf"(?!{_ANY_SCHOOL})(?P<value>(?:[^ ,]+ ){{1,4}}{_SCHOOL}(?: {_SCHOOL})?|(?:the )?university of \S+)"
_WORKS = rf"(?:work(?:s|ing)?|{_BE} employed|(?:got|have|has|started) (?:a |my )?(?:new )?(?:job|work|working))"
_NO_EMPLOYER = r"(?:nights?|home|weekends?|fun|money|free|least|\S+ (?:hours?|days?|years?)|\d+|my (?:desk|own))\b"
_FOND = either(r"into; an? (?:\w+ )?fan of; fond of; keen on; interested in; obsessed with; (?:crazy|mad) about")
_PREDICATES = [
    (slot, re.compile(pattern))
    for slot, pattern in [
        ("school", rf"(?:go\w*|{_MOVED}|start\w*|stud\w+|{_BE}(?: a \w+)?) (?:from .+ )?(?:to|at) {_A_SCHOOL}"),
        ("school", rf"(?:attends?|attending|started|joined) {_A_SCHOOL}"),
        ("school", rf"(?:(?:go|goes|{_MOVED}) (?:to )?schools? (?:at|to)|stud(?:y|ies|ying) at) {_VALUE}"),
        ("grade", rf"(?:{_BE} in|started) (?:the )?(?P<value>\S+ grade|(?:year|grade) \S+|kindergarten)"),
        ("home", rf"(?:liv(?:e|es|ing)|resides?|{_BE} based|settled) (?:in|at|on(?= an? )|outside(?: of)?) {_VALUE}"),
        ("home", rf"(?:moved|relocated|emigrated) (?:house |home |out |over )?(?:from .+ )?(?:to|into) {_VALUE}"),
        ("job", rf"{_WORKS} (?:.+ )?as {_VALUE}"),
        ("employer", rf"{_WORKS} (?:at|for) (?!{_NO_EMPLOYER}){_VALUE}"),
        ("origin", rf"(?:{_BE}|comes?) from {_VALUE}"),
        ("name", rf"(?:{_BE} (?:called|named)|go by|changed my name to) {_VALUE}"),
        ("allergy", rf"(?:{_BE} (?:\w+ )?(?:allergic|intolerant)|ha\w+ an? (?:\w+ )?allergy) to {_VALUE}"),
        ("allergy", rf"(?:have|has|got|{_BE}) (?:an? )?(?:\w+ )??(?P<value>\w+) (?:allergy|intoleran\w+)"),
        ("fear", rf"(?:{_BE} (?:scared|afraid|terrified|frightened)|(?:have|has) a (?:fear|phobia)) of {_VALUE}"),
        ("like", rf"(?:{_BE} (?:more )?{_FOND}|stand|bear) {_VALUE}"),
        ("have", rf"(?:have|has|got|owns?|keeps?(?= \w+s$)|adopted|rescued|bought) {_VALUE}"),
        ("the car", r"drives? (?P<value>an? .+)"),
        ("the marriage", rf"(?:{_BE}|got) (?P<value>single|married|engaged|divorced|widowed)\b"),
        ("the diet", rf"(?:{_BE}|became|become|went|gone) (?:a )?(?P<value>vegan|vegetarian|pescatarian)$"),
    ]
]
_OWN_SLOTS = known.classes(name="name", school="school", job="job occup profess", age="age", home="home",
                           origin="hometown", like="hobbi passion")  # fmt: skip
_ONE_AT_A_TIME = known.stems("birthday bedtime address number email surname nickname anniversary major")
_AGE = re.compile(r"(?P<number>\S+(?: \w+)??)(?: and a half)?(?: years? old)?")
_NOT_PLACE_NAMES = ("town", "work", "school", "home", "fear", "hope", "peace")
_OF_A_PEOPLE = ("an", "ish", "ese", "ch", "im", "ic")


class Filling(NamedTuple):
    owner: str
    slot: str
    value: Words


def slot_of(clause: Clause, subject: Subject) -> Filling:
    """Where no attribute fits, the verb is the slot."""
    assert clause.verbs
    value, is_past = clause.predicate[1:], clause.verbs.tense == "past"
    if clause.verb in known.LIKING:
        return Filling(subject.key, "like", value)
    if clause.verb == "be" and is_past:
        return Filling(subject.key, "was", value)
    if clause.verb == "be" and (own := _own(clause.subject, value) or _own(first_phrase(value), clause.subject)):
        return own
    for slot, pattern in _PREDICATES:
        if found := matched(pattern, clause.predicate):
            return _filled(subject, slot, found["value"])
    if clause.verb in ("be", "becom", "turn") and (described := _described_as(value, subject)):
        return Filling(subject.key, described, value)
    return Filling(subject.key, f"did {clause.verb}" if is_past else clause.verb, value)


def _filled(subject: Subject, slot: str, value: Words) -> Filling:
    place = first_phrase(value)
    if slot in ("name", "home", "school", "origin") and _must_be_a_name(place):
        mark_as_name(place[:1] if slot == "name" else place)
    if slot == "home" and is_region(spoken(place).removeprefix("the ")):
        slot = "region"  # living in a flat, in Lyon and in France can all be true at once
    elif slot == "home" and not any(word.is_name for word in place):
        slot = "dwelling"
    return Filling(subject.key, slot, value)


def _must_be_a_name(words: Words) -> bool:
    """A recogniser writes "Derby" as "derby", but little else comes after "live in" with no article."""
    bare = len(words) <= 3 and all(word.tag in NOMINAL or word.tag is Tag.GERUND for word in words)
    return bare and words[-1].tag is not Tag.PLURAL and spoken(words) not in _NOT_PLACE_NAMES


def _own(attribute: Words, value: Words) -> Filling | None:
    """Of "my school is Oakfield", or of "green is my favourite colour"."""
    nouns = [word for word in content(attribute) if word.low != "new"]
    if not (nouns and value and has_word(attribute[:1], "my", "our")) or has_tag(attribute, Tag.OWNS):
        return None
    key = " ".join(word.stem for word in nouns)
    if key == "name":
        mark_as_name(value[:1])
    identifies = value[0].is_name or has_word(value[:1], "called", "a", "an", "in")
    if key in _OWN_SLOTS and (identifies or _OWN_SLOTS[key] in ("like", "age")):
        return Filling(SPEAKER, _OWN_SLOTS[key], [word for word in value if word.low not in ("called", "in")])
    favourite = key.startswith("favorit ") and nouns[-1].tag is not Tag.PLURAL
    return Filling(SPEAKER, f"the {key}", value) if favourite or nouns[-1].stem in _ONE_AT_A_TIME else None


def _described_as(value: Words, subject: Subject) -> str | None:
    nouns = content(first_phrase(value))
    if (
        subject.kind in ("speaker", "relation", "named")
        and (age := _AGE.fullmatch(spoken(value)))
        and spoken_number(age["number"])
    ):
        return "age"
    if nouns and has_word(value[:1], "a", "an") and nouns[-1].stem in known.OCCUPATIONS:
        return "job"
    if subject.kind == "speaker" and len(value) == 1 and value[0].is_name and not value[0].low.endswith(_OF_A_PEOPLE):
        return "name"
    return "the colour" if len(nouns) == 1 and nouns[0].stem in known.COLOURS else None
