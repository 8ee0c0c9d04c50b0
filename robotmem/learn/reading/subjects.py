"""Whom a clause is about."""

from dataclasses import dataclass
from typing import Literal

from robotmem.learn.grammar.lexicon import Tag
from robotmem.learn.grammar.phrases import has_tag, has_word
from robotmem.learn.grammar.words import Words, phrase, spoken, written
from robotmem.learn.reading.setting import Setting
from robotmem.learn.vocabulary import PETS, RELATIONS, SOLE_RELATIONS, TITLES, stems
from robotmem.text.claims import Mention
from robotmem.text.gist import SPEAKER

_ONE_OF_MANY = stems("friend cousin colleague coworker classmate neighbor aunt auntie uncle teacher")


@dataclass(frozen=True, repr=False)
class Subject:
    kind: Literal["speaker", "group", "relation", "named", "owned", "listener", "other"]
    """`group` is "we"; `relation` is "my aunt" or "Aunt Jo"; `named` is a name that is new; `owned` is "my bike"."""
    key: str
    """The same for each way of naming them."""
    name: str | None = None
    unique: bool = True
    """False of "my friend", who may be another one each time."""

    @property
    def is_speaker(self) -> bool:
        return self.kind in ("speaker", "group")


def subject_of(words: Words, setting: Setting) -> Subject:
    words = [word for word in words if word.tag is not Tag.PAUSE]
    if spoken(words) == "i":
        return Subject("speaker", SPEAKER)
    if spoken(words) == "we" or (has_word(words, "i", "me") and has_word(words, "and")):
        return Subject("group", SPEAKER)
    if not words or has_word(words, "you", "your"):
        return Subject("listener", "you")
    key = " ".join(word.stem for word in words if word.tag not in (Tag.DETERMINER, Tag.OWNS))
    if joint := next((place for place, word in enumerate(words) if word.low in ("'s", "and")), None):
        owner = subject_of(words[:joint], setting)
        return Subject("other" if owner.kind == "other" else "owned", key, unique=owner.unique)
    return _someone(words, key, setting) or Subject("owned" if has_word(words, "my", "our") else "other", key)


def name_in(words: Words) -> str | None:
    """The name that a phrase ends with, and its title unless that is a noun, as in "my aunt Jo"."""
    start = len(words)
    while start and words[start - 1].is_name:
        start -= 1
    if start == len(words):
        return None
    is_noun = has_tag(words[max(0, start - 2) : start][:-1], Tag.DETERMINER, Tag.ADJECTIVE)
    name = written(words[start - 1 if start and words[start - 1].stem in TITLES and not is_noun else start :])
    return name[0].upper() + name[1:]


def _someone(words: Words, key: str, setting: Setting) -> Subject | None:
    """An only sister goes by "sister" even when named, so that no fact borrows a name that may be forgotten."""
    related, name = has_word(words[:1], "my", "our") or words[0].stem in TITLES, name_in(words)
    roles = [word.stem for word in words if word.stem in RELATIONS]
    if name and (related or words[0].is_name):
        key = Mention(name).key
        met = [one for one in setting.known if one.key == key and one.type in ("person", "pet")]
        roles += (phrase(one.role)[-1].stem for one in met if one.role)
        only = roles and roles[-1] not in _ONE_OF_MANY and _holders(roles[-1], setting) <= {key}
        return Subject("relation" if related or met else "named", roles[-1] if only else key, name)
    role = words[-1].stem
    if role in RELATIONS and (related or (words[0].low == "the" and role not in PETS)):
        only = role in SOLE_RELATIONS or (role not in _ONE_OF_MANY and len(_holders(role, setting)) <= 1)
        return Subject("relation", key, unique=only)
    return None


def _holders(role: str, setting: Setting) -> set[str]:
    return {one.key for one in setting.known if one.role and phrase(one.role)[-1].stem == role}
