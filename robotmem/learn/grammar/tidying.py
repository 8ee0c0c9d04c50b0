"""Makes a spoken statement fit to be written down."""

import re
from collections.abc import Iterator
from dataclasses import replace

from robotmem.learn.grammar.clauses import Clause
from robotmem.learn.grammar.lexicon import Tag
from robotmem.learn.grammar.phrases import content, has_word
from robotmem.learn.grammar.statements import Statement
from robotmem.learn.grammar.words import Word, Words, phrase, spoken
from robotmem.learn.vocabulary import LIKING, forms

_TRAILING = forms("too also though lol haha actually anyway okay ok yeah please thanks and but so because or myself ,")
_SCENE = forms("yesterday today tomorrow tonight last next this every sometimes usually after before since until a")
_PADDING = forms("actually also literally just mean")
_TURNING_TO_THE_LISTENER = re.compile(r"(?:and|,) (?:you|yourself|yours)|as well|and stuff")


def trimmed(statement: Statement, listener: str) -> Statement:
    """Without "lol", "and you" or the listener's name at its end. A "too" becomes an "also" in the lead."""
    last = statement.after[-1] if statement.after else statement.main
    rest, lead = list(last.rest), statement.main.lead
    while length := _trailing(rest, listener.lower()):
        lead = [*lead, *phrase("also")] if has_word(rest[-length:], "too", "also", "as") else lead
        del rest[-length:]
    if statement.after:
        return replace(
            statement, main=replace(statement.main, lead=lead), after=[*statement.after[:-1], replace(last, rest=rest)]
        )
    return replace(statement, main=replace(last, lead=lead, rest=rest))


def _trailing(words: Words, listener: str) -> int:
    if _TURNING_TO_THE_LISTENER.fullmatch(" ".join(word.low for word in words[-2:])):
        return 2
    if len(words) < 2:
        return int(has_word(words, *_TRAILING))
    *_, before, last = words
    if last.low == "myself":
        return int(before.tag in (Tag.NOUN, Tag.PLURAL))
    addressed = before.tag is Tag.PAUSE and (listener.startswith(last.low) or last.low in ("robot", "buddy", "mate"))
    return int(last.low in _TRAILING or addressed)


def itemised(statement: Statement) -> Iterator[Statement]:
    """One statement for each of "nuts and eggs", so that either can change alone. "Fish and chips" stays whole."""
    clause = statement.main
    shared = clause.rest[:2] if spoken(clause.rest[:2]) == "allergic to" else []
    items: list[list[Word]] = [[]]
    for word in clause.rest[len(shared) :]:
        if word.low not in (",", "and"):
            items[-1].append(word)
        elif items[-1]:
            items.append([])
    if statement.after or not all(content(item) and (shared or _stands_alone(item, clause)) for item in items):
        yield statement
    else:
        yield from (replace(statement, main=replace(clause, rest=[*shared, *item])) for item in items)


def _stands_alone(item: Words, clause: Clause) -> bool:
    if clause.verb in LIKING:
        return len(item) == 1 and (item[0].tag is Tag.PLURAL or item[0].low.endswith("ing"))
    return clause.verb in ("have", "get") and item[0].tag in (Tag.DETERMINER, Tag.NUMBER)


def in_order(statement: Statement) -> list[Word]:
    """The main clause first, so that the name comes first; then whatever set the scene."""
    main = statement.main
    assert main.verbs
    start = next((place for place, word in enumerate(main.lead) if _sets_scene(word)), len(main.lead))
    scene = [
        word for word in main.lead[start:] if word.tag not in (Tag.PAUSE, Tag.INTERJECTION) and word.low not in _PADDING
    ]
    verbs = [word for word in main.verbs.words if word is main.verbs.main or word.low not in _PADDING | {"like"}]
    after = [word for clause in statement.after for word in clause.words]
    fronted = [word for clause in statement.before for word in (*clause.lead[-1:], *clause.body)]
    return [*main.subject, *verbs, *main.rest, *_lowered(scene), *after, *_lowered(fronted)]


def _sets_scene(word: Word) -> bool:
    return word.low in _SCENE or (word.tag in (Tag.PREPOSITION, Tag.NUMBER) and word.low != "like")


def _lowered(words: Words) -> list[Word]:
    return [
        replace(word, text=word.low) if not place and not word.is_name else word for place, word in enumerate(words)
    ]
