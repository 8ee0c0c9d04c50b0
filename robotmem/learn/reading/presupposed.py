"""What a statement takes for granted. Whoever says "I walked my dog Bo" has a dog called Bo."""

import re
from collections.abc import Iterator
from dataclasses import replace

from robotmem.learn import vocabulary as known
from robotmem.learn.grammar.lexicon import Tag
from robotmem.learn.grammar.phrases import has_tag, has_word
from robotmem.learn.grammar.statements import Statement
from robotmem.learn.grammar.words import Words, mark_as_name, phrase, spoken, written
from robotmem.learn.reading import relatives
from robotmem.learn.reading.names import mentions_in
from robotmem.learn.reading.setting import Setting
from robotmem.learn.reading.subjects import Subject
from robotmem.learn.reading.topics import category_of, importance_of
from robotmem.text.claims import Claim

CONFIDENCE = 0.7

_OWN = known.HOUSEHOLD | known.PETS
_OWNED_FOR_YEARS = (_OWN - known.ALSO_FOOD - known.stems("mouse lab baby")) | known.stems(
    """car truck jeep motorcycle motorbike boat guitar piano violin band farm business garden student patient shop
    restaurant bike tattoo collection"""
)


def relatives_in(statement: Statement, subject: Subject, setting: Setting, unnamed: bool) -> Iterator[Claim]:
    words = statement.main.body
    if re.search(r"\b(?:died|passed away|late|ex|future|imaginary)\b", spoken(words)):
        return
    for mention in mentions_in(statement, subject, None, setting):
        if mention.role and (role := phrase(mention.role))[-1].stem in _OWN:
            yield replace(_having(role, phrase(mention.name), setting), mentions=[mention])
    for place, word in enumerate(words if unnamed else ()):
        owner = words[max(0, place - 2) : place]
        mine = has_word(owner[-1:], "my") or (
            has_word(owner[:1], "my") and owner[-1].tag in (Tag.ADJECTIVE, Tag.NUMBER)
        )
        following = words[place + 1 : place + 2]
        bare = not has_tag(following, Tag.NOUN, Tag.PLURAL) and not has_word(following, "called", "named")
        if mine and bare and word.stem in _OWNED_FOR_YEARS:
            yield _having([word], (), setting)


def _having(role: Words, name: Words, setting: Setting) -> Claim:
    article = "" if role[-1].tag is Tag.PLURAL else "an " if role[0].low[0] in "aeiou" else "a "
    called, category = f" called {written(name)}" if name else "", category_of(role)
    mark_as_name(name)
    return Claim(
        kind="semantic",
        text=f"{setting.speaker} has {article}{spoken(role)}{called}.",
        category=category,
        importance=importance_of(category),
        confidence=CONFIDENCE,
        gist=relatives.gist_of(role, name),
        core=relatives.core_of(role, name),
        presupposed=True,
    )
