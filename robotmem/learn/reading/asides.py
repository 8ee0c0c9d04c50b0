"""Facts that are dropped in passing, as in "my job at the zoo" and "nurse here". Each is made a whole sentence."""

import re
from collections.abc import Iterator

from robotmem.learn import vocabulary as known
from robotmem.learn.grammar.clauses import Clause
from robotmem.learn.grammar.lexicon import Tag
from robotmem.learn.grammar.phrases import first_phrase, has_stem, has_tag, has_word
from robotmem.learn.grammar.words import Words, matched, spoken, written

_JOB = re.compile(r"(?:.* )?(?:my (?:\S+ )?(?:job|shift|work|career)|from working) (?P<value>(?:as|at) (?!home).+)")
_FAVOURITE = re.compile(r"(?:.* )?(?P<what>my favou?rite \S+) (?:, )?(?P<value>.+)")
_ROLE = re.compile(r"(?:as|being) (?P<value>an? (?!kid|child|teen|result|rule|matter).+)")
_HOW_IT_IS = re.compile(r"(?:it is (?:so |really )?[^ ,]+|i am (?:so )?(?:busy|happy)) being (?P<value>an? .+)")
_HOMETOWN = re.compile(r"(?:.* )?my (?:hometown|home town|home country|home state) (?:(?:in|of|,) )?(?P<value>.+)")
_OF_NOTHING_BETTER = re.compile(r"nothing (?:beats|is better than|compares to) (?P<value>.+)")

_LEANING = re.compile(r"(?:.* )?(?P<value>more of an? (?:\S+ ){1,2}(?:person|guy|girl|gal|man|woman|fan))\b")
_PRESENT_COMPANY = re.compile(r"(?:.*?, )??(?:just )?(?:an? )?(?P<value>(?:[^ ,]+ ){0,2}[^ ,]+) here\b")
_PARENT = re.compile(r"(?:.*, )?(?:an? )?(?P<value>(?:proud |single )?(?:mum|mom|mother|dad|father) of .+)")
_ORIGIN = re.compile(r"(?:.*, )?originally from (?P<value>.+)")
_ONLY = re.compile(r"(?:.* )?no (?P<lacked>\S+) (?:, )?(?:just|only|but) (?P<value>.+)")
_BARE_FAVOURITE = re.compile(r"(?:my )?(?P<what>favou?rite (?:colou?r|food|animal|sport|band)) (?:, )?(?P<value>.+)")
_BARE_OCCUPATION = re.compile(r"(?P<who>my \S+) (?P<value>an? .+)")
_STATION = re.compile(r"(?:.*, )?(?:still |happily )(?P<value>married|single|in (?:high school|school|college))\b")
_TRADE = re.compile(r"(?:.*, )?(?P<value>an? [^ ,]+(?: [^ ,]+)?) by (?:trade|profession)")
_PEOPLE = known.OCCUPATIONS | known.stems("fan lover vegan vegetarian reader gamer")


def asides_in(clause: Clause) -> Iterator[str]:
    lead = [word for word in clause.lead if word.tag not in (Tag.INTERJECTION, Tag.PAUSE)]
    if job := _value(_JOB, clause.rest):
        yield f"I work {written(job)}"
    if (favourite := matched(_FAVOURITE, clause.rest)) and favourite["value"][0].is_name:
        yield f"{written(favourite['what'])} is {written(first_phrase(favourite['value']))}"
    if role := matched(_ROLE, lead):
        yield f"I am {written(role['value'])}"
    if has_stem(someone := _value(_HOW_IT_IS, clause.body), _PEOPLE | known.FAMILY):
        yield f"I am {written(someone)}"
    if (town := _value(_HOMETOWN, clause.rest)) and town[0].is_name:
        yield f"My hometown is {'in ' if 'town in' in spoken(clause.rest) else ''}{written(town)}"
    if best := _value(_OF_NOTHING_BETTER, clause.body):
        yield f"I love {written(best)}"


def self_descriptions(words: Words) -> Iterator[str]:
    """For words with no verb, where no question says whom they are about."""
    for pattern in (_LEANING, _TRADE, _STATION):
        if found := matched(pattern, words):
            yield f"I am {_lowered(found['value'])}"
    if (someone := _value(_PRESENT_COMPANY, words)) and someone[-1].stem in _PEOPLE and _is_one_of_a_kind(someone):
        yield f"I am {'an' if someone[0].low[0] in 'aeiou' else 'a'} {_lowered(someone)}"
    if (parent := _value(_PARENT, words)) and has_tag(parent, Tag.NUMBER):
        yield f"I am a {_lowered(parent)}"
    if (origin := _value(_ORIGIN, words)) and origin[-1].is_name:
        yield f"I am originally from {written(origin)}"
    if favourite := matched(_BARE_FAVOURITE, words):
        yield f"My {spoken(favourite['what'])} is {written(favourite['value'])}"
    if (relative := matched(_BARE_OCCUPATION, words)) and has_stem(relative["value"], known.OCCUPATIONS):
        yield f"{written(relative['who'])} is {written(relative['value'])}"
    if (only := matched(_ONLY, words)) and has_stem(only["lacked"], known.HOUSEHOLD | known.PETS):
        had = first_phrase(only["value"])
        if has_stem(had[-1:], known.HOUSEHOLD | known.PETS):
            yield f"I have {written(had)}"


def _value(pattern: re.Pattern[str], words: Words) -> Words:
    return first_phrase(found["value"]) if (found := matched(pattern, words)) else ()


def _is_one_of_a_kind(someone: Words) -> bool:
    """Unlike "no doctor here" and "the teacher here"."""
    return not has_tag(someone, Tag.DETERMINER, Tag.PLURAL, Tag.NOT, Tag.INTERJECTION) and not has_word(someone, "no")


def _lowered(words: Words) -> str:
    return " ".join(word.text if word.is_name else word.low for word in words)
