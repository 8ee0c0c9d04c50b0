"""Makes the claims of one asserted statement."""

import re
from collections.abc import Iterator
from dataclasses import replace
from datetime import timedelta

from robotmem.learn import vocabulary as known
from robotmem.learn.grammar.lexicon import Tag
from robotmem.learn.grammar.statements import Statement
from robotmem.learn.grammar.wording import as_sentence, third_person
from robotmem.learn.grammar.words import Word, Words, phrase, spoken
from robotmem.learn.reading.attributes import Attribute, attribute_of, relative_claimed, role_of
from robotmem.learn.reading.feelings import valence_of
from robotmem.learn.reading.lasting import Span, content, span_of
from robotmem.learn.reading.names import mentions_in
from robotmem.learn.reading.setting import Setting
from robotmem.learn.reading.subjects import Subject, subject_of
from robotmem.learn.reading.timing import Timing, dated, timing_of
from robotmem.learn.reading.topics import GENERAL, category_of
from robotmem.text.claims import Claim
from robotmem.text.dates import Period
from robotmem.text.gist import SPEAKER, Gist

LONGEST_STATEMENT = 60
_IMPORTANCE = {
    "health": 0.8,
    "identity": 0.8,
    "family": 0.7,
    "home": 0.7,
    "school": 0.6,
    "work": 0.6,
    "pets": 0.6,
    "preference": 0.6,
    GENERAL: 0.4,
}
_VITAL, _ASKED_FOR, _PLAN, _FEELING, _USUAL = 1.0, 0.9, 0.7, 0.6, 0.5
_HEDGED_CONFIDENCE = 0.7
# What is "going on" with no end named is taken to be over after this long.
_ONGOING_FOR = timedelta(days=180)
_TRAILING = re.compile(
    r"(?: ,)?(?: (?:too|also|though|lol|haha|actually|anyway|okay|ok|right|yeah|please|thanks|and|but|so|because|or|as well|and you|you|yourself|and stuff|,))+$"
)


def claims_of(statement: Statement, setting: Setting) -> Iterator[Claim]:
    subject = subject_of(statement.main.subject, setting)
    if len(statement.words) > LONGEST_STATEMENT or not statement.main.verbs:
        return
    statement = _trimmed(statement)
    timing = timing_of(statement, setting.day)
    if (valence := valence_of(statement, subject.is_speaker)) is not None:
        yield _feeling(statement, subject, valence, timing, setting)
        return
    span = (
        "lasting"
        if statement.to_keep and timing.when in ("undated", "before", "ongoing")
        else span_of(statement, subject, timing.when)
    )
    if statement.to_keep and span is None:
        span = "plan"
    if span == "lasting" or (span == "plan" and _is_yearly(statement)):
        yield from (_fact(part, subject, timing, setting) for part in _listed(statement))
    elif span:
        yield _occasion(statement, subject, span, timing, setting)
    if span or subject.is_speaker:
        yield from _presupposed(statement, subject, span, setting)


def _trimmed(statement: Statement) -> Statement:
    last = statement.after[-1] if statement.after else statement.main
    trailing = _TRAILING.search(" " + " ".join(word.low for word in last.rest))
    if trailing and (len(last.rest) > trailing[0].count(" ") or "you" not in trailing[0]):
        cut = len(last.rest) - trailing[0].count(" ")
        if "you" not in trailing[0] or last.rest[cut - 1].tag is not Tag.PREPOSITION:
            last.lead = [*last.lead, *phrase("also" if re.search("too|also|as well", trailing[0]) else "")]
            last.rest = last.rest[:cut]
    if (
        len(last.rest) > 2
        and last.rest[-1].is_name
        and last.rest[-2].tag is Tag.PAUSE
        and not last.rest[-3].is_name
        and last.rest[-3].stem not in known.RELATIONS
    ):
        last.rest = last.rest[:-2]  # whom it was said to
    return statement


def _listed(statement: Statement) -> Iterator[Statement]:
    """One fact for each of "nuts and eggs", so that either can change alone. "Fish and chips" stays whole."""
    clause = statement.main
    opening = 2 if spoken(clause.rest[:2]) == "allergic to" else 0
    items: list[list[Word]] = [[]]
    for word in clause.rest[opening:]:
        if word.low in (",", "and"):
            items += [[]] if items[-1] else []
        else:
            items[-1].append(word)
    separable = opening or (
        clause.verb in ("have", "get") and all(item and item[0].tag in (Tag.DETERMINER, Tag.NUMBER) for item in items)
    )
    separable = separable or (
        clause.verb in known.LIKING
        and all(len(item) == 1 and (item[0].tag is Tag.PLURAL or item[0].low.endswith("ing")) for item in items)
    )
    if not separable or statement.after or not all(content(item) for item in items):
        yield statement
        return
    for item in items:
        yield replace(statement, main=replace(clause, rest=[*clause.rest[:opening], *item]))


def _fact(statement: Statement, subject: Subject, timing: Timing, setting: Setting) -> Claim:
    verbs = statement.main.verbs
    assert verbs
    attribute = attribute_of(statement, subject)
    category = category_of(statement.words, attribute.gist.slot)
    importance = _VITAL if attribute.gist.slot == "allergy" else _IMPORTANCE.get(category, _USUAL)
    yearly = _is_yearly(statement)
    ends = (
        timing.period.last
        if timing.period and timing.when in ("ongoing", "ahead") and not yearly and verbs.tense == "present"
        else None
    )
    if ends:  # a stay of a week does not replace a home
        attribute = Attribute(replace(attribute.gist, replaces=frozenset(), terms=attribute.gist.terms | {str(ends)}))
    elif verbs.progressive and not attribute.gist.replaces:
        ends = setting.day + _ONGOING_FOR
    claim = _claim(statement, subject, attribute, timing, setting)
    return replace(
        claim,
        kind="semantic",
        category=category,
        importance=max(importance, _ASKED_FOR) if statement.to_keep else importance,
        gist=attribute.gist,
        core=attribute.core,
        ends=ends,
        plan=yearly and timing.when == "ahead",
    )


def _occasion(statement: Statement, subject: Subject, span: Span, timing: Timing, setting: Setting) -> Claim:
    claim = _claim(statement, subject, None, timing, setting)
    if span == "episode" or not timing.period:
        just = any(word.low == "just" for word in statement.main.body)
        return replace(
            claim,
            period=claim.period or (Period(setting.day, setting.day) if just else None),
            importance=_IMPORTANCE.get(claim.category, _USUAL) - 0.2,
        )
    if timing.when == "today" and not statement.to_keep:
        return replace(claim, plan=True, importance=_PLAN)
    about = frozenset(
        word.stem
        for word in content([*statement.main.subject, *statement.main.predicate])
        if word.stem not in known.TIME_NOUNS
        and word.low not in timing.words.lower().split()
        and word.stem not in ("go", "get", "move")
    )
    events = about & known.EVENTS
    # The same event on another day has been moved; on the same day it has been mentioned twice.
    slot = f"plan {' '.join(sorted(about))}"
    day = frozenset({str(timing.period.first)})
    gist = Gist(SPEAKER, slot, day, day | about, replaces=frozenset({slot} if events else ()))
    return replace(
        claim, kind="semantic", category="plan", plan=True, importance=_PLAN, gist=gist, ends=timing.period.last
    )


def _feeling(statement: Statement, subject: Subject, valence: int, timing: Timing, setting: Setting) -> Claim:
    claim = _claim(statement, subject, None, timing, setting)
    has_cause = bool(statement.after or statement.before) or len(content(statement.main.body)) > 2
    present = statement.main.verbs is not None and statement.main.verbs.tense == "present"
    return replace(
        claim,
        kind="emotional",
        category="feeling",
        importance=_FEELING if has_cause else _FEELING - 0.2,
        valence=valence,
        period=timing.period or (Period(setting.day, setting.day) if present else None),
        plan=timing.when == "ahead",
    )


def _claim(
    statement: Statement, subject: Subject, attribute: Attribute | None, timing: Timing, setting: Setting
) -> Claim:
    words = _in_order(statement)
    text = third_person(words, setting.speaker, setting.listener)
    if words[0].stem in known.TITLES and not words[1].is_name:
        text = f"{setting.speaker}'s {text[0].lower()}{text[1:]}"
    elif subject.kind == "other" and setting.speaker not in text and not statement.to_keep and not timing.period:
        text = f"{setting.speaker} thinks {third_person(words, setting.speaker, setting.listener, named=True)}"
    return Claim(
        kind="episodic",
        text=as_sentence(dated(text, timing)),
        category=category_of(words),
        importance=_USUAL,
        confidence=_HEDGED_CONFIDENCE
        if statement.hedged or any(word.low == "probably" for word in words)
        else Claim.confidence,
        period=timing.period,
        mentions=mentions_in(statement, subject, attribute, setting),
    )


def _in_order(statement: Statement) -> list[Word]:
    """The main clause first, so that the name comes first; then whatever set the scene."""
    main = statement.main
    assert main.verbs
    start = next((place for place, word in enumerate(main.lead) if _sets_scene(word)), len(main.lead))
    scene = [
        word
        for word in main.lead[start:]
        if word.tag not in (Tag.PAUSE, Tag.INTERJECTION) and word.low not in ("also", "actually", "mean")
    ]
    fronted = [
        word
        for clause in statement.before
        for word in clause.words
        if word.low not in ("and", "but", "so", ",") or word in clause.rest
    ]
    verbs = [
        word
        for word in main.verbs.words
        if word.low not in ("actually", "also", "literally", "just") and (word.low != "like" or word is main.verbs.main)
    ]
    after = [word for clause in statement.after for word in clause.words]
    return [*main.subject, *verbs, *main.rest, *_lowered(scene), *after, *_lowered(fronted)]


def _sets_scene(word: Word) -> bool:
    timely = word.low in (
        "yesterday",
        "today",
        "tomorrow",
        "tonight",
        "last",
        "next",
        "this",
        "every",
        "sometimes",
        "usually",
        "after",
        "before",
        "since",
        "until",
    )
    return timely or (word.tag in (Tag.PREPOSITION, Tag.NUMBER) and word.low != "like") or word.low == "a"


def _lowered(words: Words) -> list[Word]:
    return [
        replace(word, text=word.low) if place == 0 and not word.is_name else word for place, word in enumerate(words)
    ]


def _is_yearly(statement: Statement) -> bool:
    main = statement.main
    return main.verb == "be" and any(
        words and words[-1].stem in ("birthday", "anniversari") for words in (main.subject, content(main.rest)[:1])
    )


def _presupposed(statement: Statement, subject: Subject, span: Span | None, setting: Setting) -> Iterator[Claim]:
    """Whoever says "I walked my dog Bo" has a dog called Bo."""
    words = statement.main.body
    if statement.main.verb == "die" or "passed away" in spoken(words):
        return
    for mention in mentions_in(statement, subject, None, setting):
        if mention.role and (role := phrase(mention.role))[-1].stem in known.HOUSEHOLD | known.PETS:
            yield replace(_having(role, mention.name, setting), mentions=[mention])
    for place, word in enumerate(words[1:], 1):
        following = words[place + 1 : place + 2]
        bare = not following or (
            following[0].tag not in (Tag.NOUN, Tag.PLURAL, Tag.PAUSE) and following[0].low not in ("called", "named")
        )
        if (
            span != "lasting"
            and words[place - 1].low == "my"
            and word.stem in (known.HOUSEHOLD | known.PETS) - known.stems("chicken fish duck mouse lab baby")
            and bare
        ):
            yield _having([word], None, setting)


def _having(role: Words, name: str | None, setting: Setting) -> Claim:
    attribute, kind = relative_claimed(role, name), role_of(role)
    article = "" if role[-1].tag is Tag.PLURAL else "an " if kind[0] in "aeiou" else "a "
    category = category_of(role)
    return Claim(
        kind="semantic",
        text=f"{setting.speaker} has {article}{kind}{f' called {name}' if name else ''}.",
        category=category,
        importance=_IMPORTANCE.get(category, _USUAL),
        confidence=_HEDGED_CONFIDENCE,
        gist=attribute.gist,
        core=attribute.core,
        presupposed=True,
    )
