"""The names in a statement, what each is, and how it stands to the speaker or the subject."""

import re
from collections.abc import Iterator
from itertools import groupby

from robotmem.learn import vocabulary as known
from robotmem.learn.grammar.lexicon import Tag
from robotmem.learn.grammar.statements import Statement
from robotmem.learn.grammar.words import Words, spoken
from robotmem.learn.reading.attributes import Attribute
from robotmem.learn.reading.places import is_region
from robotmem.learn.reading.relatives import naming_in, role_in
from robotmem.learn.reading.setting import Setting
from robotmem.learn.reading.subjects import Subject, name_in
from robotmem.text.claims import EntityType, Mention

_ORGANISATIONS = known.stems(
    """school academy primary elementary college university hospital clinic bakery cafe café restaurant bank company
    club library museum church shop store studio inc ltd united centre center"""
)
_PLACES = known.stems("park street road avenue lane lake river beach island mountain valley bay city town forest")
_TYPE_BY_RELATION: dict[str | None, EntityType] = {
    "lives in": "place",
    "comes from": "place",
    "goes to": "organisation",
    "works at": "organisation",
}


def mentions_in(statement: Statement, subject: Subject, attribute: Attribute | None, setting: Setting) -> list[Mention]:
    if attribute and attribute.gist.slot == "name":
        return []
    naming, words = naming_in(statement.main), statement.words
    found = {subject.name: Mention(subject.name)} if subject.name else {}
    for start, name in _names(words):
        if name.lower() in (setting.speaker.lower(), setting.listener.lower()):
            continue
        role = naming.role if naming and words[start] in naming.name else _role_before(words[:start])
        relates = attribute and words[start] in attribute.value and (subject.is_speaker or subject.name)
        relation = attribute.relation if attribute and relates else None
        kind = _type_of(name, role, relation)
        found[name] = Mention(name, kind, spoken(role) or None, relation, subject.name if relation else None)
    return list(found.values())


def _names(words: Words) -> Iterator[tuple[int, str]]:
    """Each with its place. A noun such as "park" that follows is part of the name, even without its capital."""
    for is_name, run in groupby(range(len(words)), key=lambda place: words[place].is_name):
        places = list(run)
        if is_name and (name := name_in(words[: places[-1] + 1])):
            after = [word for word in words[places[-1] + 1 :][:1] if word.tag is Tag.NOUN]
            nouns = [word.text.title() for word in after if word.stem in _ORGANISATIONS | _PLACES]
            yield places[0], " ".join([name, *nouns])


def _role_before(words: Words) -> Words:
    """The speaker's relation to the name that follows: "my best friend", "our dog, called", "Aunt"."""
    while words and words[-1].low in (",", "called", "named"):
        words = words[:-1]
    if not words or words[-1].stem not in known.RELATIONS:
        return ()
    owners = [word.low for word in words[-4:-1] if word.low in ("'s", "my", "our", "his", "her", "their", "your")]
    has = re.match("(?:i|we) (?:have|got|adopted)", spoken(words)) or words[-1].stem in known.TITLES
    return role_in(words) if (owners[-1] in ("my", "our") if owners else has) else ()


def _type_of(name: str, role: Words, relation: str | None) -> EntityType | None:
    parts = known.stems(name.lower().replace(".", ""))
    if role or parts & known.TITLES:
        return "pet" if role and role[-1].stem in known.PETS else "person"
    if parts & _ORGANISATIONS:
        return "organisation"
    return "place" if parts & _PLACES or is_region(name) else _TYPE_BY_RELATION.get(relation)
