"""The names in a statement, what each is, and how it stands to the speaker or the subject."""

from collections.abc import Iterator

from robotmem.learn import vocabulary as known
from robotmem.learn.grammar.lexicon import Tag
from robotmem.learn.grammar.statements import Statement
from robotmem.learn.grammar.words import Words, spoken
from robotmem.learn.reading.attributes import Attribute, naming_in, role_of
from robotmem.learn.reading.places import is_region
from robotmem.learn.reading.setting import Setting
from robotmem.learn.reading.subjects import Subject, name_in
from robotmem.text.claims import EntityType, Mention

_ORGANISATIONS = known.stems(
    "school academy primary elementary college university hospital clinic bakery cafe café restaurant bank company "
    "club library museum church shop store studio inc ltd united centre center"
)
_PLACES = known.stems(
    "park street road avenue lane lake river beach island mountain valley bay city town forest canyon"
)
_TYPE_BY_RELATION: dict[str | None, EntityType] = {
    "lives in": "place",
    "comes from": "place",
    "goes to": "organisation",
    "works at": "organisation",
}


def mentions_in(statement: Statement, subject: Subject, attribute: Attribute | None, setting: Setting) -> list[Mention]:
    naming = naming_in(statement.main)
    words, found = statement.words, dict[str, Mention]()
    if attribute and attribute.gist.slot == "name":
        return []
    for start, end in _runs(words):
        name = name_in(words[:end]) or ""
        if _is_address(words, start, end) or name.lower() in (setting.speaker.lower(), setting.listener.lower()):
            continue
        if (
            end < len(words)
            and words[end].stem in _ORGANISATIONS | _PLACES
            and words[end].text.islower()
            and words[end].tag is Tag.NOUN
        ):
            name = f"{name} {words[end].text.title()}"
        role = (
            naming.role if naming and any(word is words[start] for word in naming.name) else _role_before(words[:start])
        )
        is_value = attribute is not None and any(word is words[start] for word in attribute.value)
        relation = attribute.relation if attribute and is_value and (subject.is_speaker or subject.name) else None
        kind = _type_of(
            name, role, relation, words[:start], is_subject=name == subject.name and statement.main.verb != "be"
        )
        found[name] = Mention(name, kind, role_of(role) if role else None, relation, subject.name if relation else None)
    if subject.name and subject.name not in found:
        found[subject.name] = Mention(subject.name)
    return list(found.values())


def _runs(words: Words) -> Iterator[tuple[int, int]]:
    start = None
    for place, word in enumerate([*words, None]):
        if word and word.is_name:
            start = place if start is None else start
        elif start is not None:
            yield start, place
            start = None


def _is_address(words: Words, start: int, end: int) -> bool:
    """As in "I love it, Robo"."""
    return (
        start > 1
        and words[start - 1].tag is Tag.PAUSE
        and end == len(words)
        and not words[start - 2].is_name
        and words[start - 2].stem not in known.RELATIONS
    )


def _role_before(words: Words) -> Words:
    """The speaker's relation to the name that follows: "my best friend", "our dog, called", "Aunt"."""
    while words and words[-1].low in (",", "called", "named"):
        words = words[:-1]
    if not words or words[-1].stem not in known.RELATIONS or words[-1].low in ("mr", "mrs", "ms", "dr"):
        return ()
    owners = [
        word.low
        for word in words[-4:-1]
        if word.tag is Tag.OWNS or word.low in ("my", "our", "his", "her", "their", "your")
    ]
    has = spoken(words).startswith(("i have", "i got", "we have", "we got", "i adopted", "we adopted"))
    return words[-2:] if (owners[-1] in ("my", "our") if owners else has or words[-1].stem in known.TITLES) else ()


def _type_of(name: str, role: Words, relation: str | None, before: Words, is_subject: bool) -> EntityType | None:
    parts = known.stems(name.lower().replace(".", ""))
    if role:
        return "pet" if role[-1].stem in known.PETS else "person"
    if parts & known.TITLES:
        return "person"
    if parts & _ORGANISATIONS:
        return "organisation"
    if parts & _PLACES or is_region(name):
        return "place"
    return _TYPE_BY_RELATION.get(relation)
