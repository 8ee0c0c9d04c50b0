"""Makes the claims of one asserted statement."""

import re
from collections.abc import Iterator
from dataclasses import replace
from datetime import timedelta

from robotmem.learn import vocabulary as known
from robotmem.learn.grammar.clauses import Clause
from robotmem.learn.grammar.phrases import content, has_stem, has_word, head_noun
from robotmem.learn.grammar.statements import Statement
from robotmem.learn.grammar.tidying import in_order, itemised, trimmed
from robotmem.learn.grammar.verbs import Verbs
from robotmem.learn.grammar.wording import as_sentence, third_person
from robotmem.learn.grammar.words import Words, spoken, word, written
from robotmem.learn.reading.attributes import Attribute, attribute_of
from robotmem.learn.reading.feelings import valence_of
from robotmem.learn.reading.lasting import Span, is_verdict, span_of
from robotmem.learn.reading.names import mentions_in
from robotmem.learn.reading.present import is_membership
from robotmem.learn.reading.presupposed import relatives_in
from robotmem.learn.reading.setting import Setting
from robotmem.learn.reading.subjects import Subject, subject_of
from robotmem.learn.reading.timing import Timing, dated, timing_of
from robotmem.learn.reading.topics import category_of, importance_of
from robotmem.text.claims import Claim
from robotmem.text.dates import Period
from robotmem.text.gist import SPEAKER, Gist

LONGEST_STATEMENT = 60
HEDGED_CONFIDENCE = 0.7
GUESSED_CONFIDENCE = 0.6
# What is going on, with no end named, is taken to be over after this long.
ONGOING_FOR = timedelta(days=180)
FOR_DAYS = timedelta(days=7)
# How much each sort of claim matters, where its category does not decide.
ALLERGY, ASKED_FOR, PLAN, FEELING, MOOD, CONCERN = 1.0, 0.9, 0.7, 0.6, 0.4, 0.3
_EPISODE_DISCOUNT = 0.2
_OF_KEEPING = known.stems("have get own keep adopt buy rent")
_KEPT_AT_HOME = known.PETS | known.HOUSEHOLD | known.stems("house flat apartment farm garden car van boat piano")
_SHARED_ELSEWHERE = known.stems("school class classroom work office club lunch dinner tea supper")
_TO_A_HOME = re.compile(r"house|(?:back )?(?:to|from) [A-Z]|(?:in)?to a (?:\w+ )?(?:house|flat|apartment)")


def claims_of(statement: Statement, setting: Setting) -> Iterator[Claim]:
    verbs = statement.main.verbs
    if len(statement.words) > LONGEST_STATEMENT or not verbs:
        return
    statement, subject = trimmed(statement, setting.listener), subject_of(statement.main.subject, setting)
    timing, span = timing_of(statement, setting.day), None
    if not statement.to_keep and (valence := valence_of(statement, subject.is_speaker)) is not None:
        yield _feeling(_told(statement, subject, timing, setting), statement, valence, timing, setting)
    elif (span := _span(statement, subject, timing)) == "lasting":
        yield from (_fact(item, verbs, subject, timing, setting) for item in itemised(statement))
    elif span == "current":
        yield _concern(_told(statement, subject, timing, setting), statement, setting)
    elif span == "plan":
        yield _plan(_told(statement, subject, timing, setting), statement, timing)
    elif span == "episode":
        yield _episode(_told(statement, subject, timing, setting), statement, setting)
    # "My dog is barking" tells too little to keep, but "my dog Bo is barking" gives a name.
    unnamed = span != "lasting" and (span is not None or subject.is_speaker)
    yield from relatives_in(statement, subject, setting, unnamed)


def guessed(statement: Statement, subject: Subject, timing: Timing, setting: Setting) -> Claim:
    """It is no core fact and replaces nothing. Since nothing can replace it either, it lapses."""
    claim, verbs = _concern(_told(statement, subject, timing, setting), statement, setting), statement.main.verbs
    if setting.speaker not in claim.text:
        claim.text = as_sentence(dated(_as_opinion(in_order(statement), setting), timing))
    passes = timing.period or (verbs and verbs.progressive)
    return replace(claim, confidence=GUESSED_CONFIDENCE, ends=setting.day + (FOR_DAYS if passes else ONGOING_FOR))


def _span(statement: Statement, subject: Subject, timing: Timing) -> Span | None:
    if statement.to_keep:
        span: Span | None = "plan" if timing.when in ("today", "ahead") else "lasting"
    else:
        span = span_of(statement, subject, timing.when)
    return "lasting" if span == "plan" and _is_yearly(statement) else span


def _told(
    statement: Statement, subject: Subject, timing: Timing, setting: Setting, attribute: Attribute | None = None
) -> Claim:
    """What all kinds of claim have in common."""
    words = in_order(statement)
    if _is_household(statement.main):
        text = third_person([word("I"), *words[1:]], f"{setting.speaker}'s household", setting.listener)
    else:
        text = third_person(words, setting.speaker, setting.listener)
    if words[0].stem in known.TITLES and not words[1].is_name:
        text = f"{setting.speaker}'s {text[0].lower()}{text[1:]}"
    elif subject.kind in ("other", "named") and is_verdict(statement.main) and setting.speaker not in text:
        text = _as_opinion(words, setting)
    category = category_of(words, attribute.gist.slot if attribute else "")
    return Claim(
        kind="semantic",
        text=as_sentence(dated(text, timing)),
        category=category,
        importance=ASKED_FOR if statement.to_keep else importance_of(category),
        confidence=HEDGED_CONFIDENCE if statement.hedged or has_word(words, "probably") else Claim.confidence,
        period=timing.period,
        mentions=mentions_in(statement, subject, attribute, setting),
    )


def _as_opinion(words: Words, setting: Setting) -> str:
    return f"{setting.speaker} thinks {third_person(words, setting.speaker, setting.listener, named=True)}"


def _is_household(clause: Clause) -> bool:
    """The "we" who have a rabbit or move house live together, unlike the "we" who have a test."""
    thing = head_noun(clause.rest)
    at_home = clause.verb in _OF_KEEPING and thing is not None and thing.stem in _KEPT_AT_HOME
    elsewhere = has_stem(clause.rest, _SHARED_ELSEWHERE)
    dwells = clause.verb == "live" or (clause.verb == "move" and bool(_TO_A_HOME.match(written(clause.rest))))
    return spoken(clause.subject) == "we" and (at_home or dwells) and not elsewhere


def _fact(statement: Statement, verbs: Verbs, subject: Subject, timing: Timing, setting: Setting) -> Claim:
    attribute, yearly = attribute_of(statement, subject), _is_yearly(statement)
    claim = _told(statement, subject, timing, setting, attribute)
    claim.gist, claim.core, claim.plan = attribute.gist, attribute.core, yearly and timing.when == "ahead"
    if attribute.gist.slot == "allergy":
        claim.importance = ALLERGY
    if timing.period and timing.when in ("ongoing", "ahead") and verbs.tense == "present" and not yearly:
        if has_word(statement.main.words, "since") or attribute.gist.slot in ("grade", "age"):
            return claim
        # A stay of a week neither replaces a home nor repeats the stay of another week.
        claim.ends, claim.core = timing.period.last, None
        claim.gist = replace(attribute.gist, replaces=frozenset(), terms=attribute.gist.terms | {str(claim.ends)})
    elif (
        attribute.gist.slot == "be"
        and re.match(r"\w+ in ", spoken(statement.main.predicate))
        and not is_membership(statement.main)
    ):
        claim.ends = setting.day + FOR_DAYS
    elif (verbs.progressive or verbs.tense == "future") and not attribute.gist.replaces:
        claim.ends = setting.day + ONGOING_FOR
    return claim


def _concern(claim: Claim, statement: Statement, setting: Setting) -> Claim:
    about = frozenset(word.stem for word in content(statement.words))
    gist = Gist(SPEAKER, "current", about, about, negated=has_word(statement.words, "not", "never"))
    return replace(claim, gist=gist, importance=CONCERN, confidence=HEDGED_CONFIDENCE, ends=setting.day + FOR_DAYS)


def _episode(claim: Claim, statement: Statement, setting: Setting) -> Claim:
    today = Period(setting.day, setting.day) if has_word(statement.main.body, "just") else None
    return replace(
        claim, kind="episodic", period=claim.period or today, importance=round(claim.importance - _EPISODE_DISCOUNT, 2)
    )


def _plan(claim: Claim, statement: Statement, timing: Timing) -> Claim:
    assert timing.period
    claim.plan, claim.importance = True, max(claim.importance, PLAN)
    if timing.when == "today" and not statement.to_keep:
        return replace(claim, kind="episodic")
    told = content([*statement.main.subject, *statement.main.predicate])
    about = {word.stem for word in told if word.low not in timing.words.lower().split()} - {"go", "get", "move"}
    # The same event on another day has been moved; on the same day it has been mentioned twice.
    slot, day = f"plan {' '.join(sorted(about))}", frozenset({str(timing.period.first)})
    gist = Gist(SPEAKER, slot, day, day | about, replaces=frozenset({slot} if about & known.EVENTS else ()))
    return replace(claim, category="plan", gist=gist, ends=timing.period.last)


def _feeling(claim: Claim, statement: Statement, valence: int, timing: Timing, setting: Setting) -> Claim:
    has_cause = bool(statement.after or statement.before) or len(content(statement.main.body)) > 2
    felt_now = statement.main.verbs is not None and statement.main.verbs.tense == "present"
    return replace(
        claim,
        kind="emotional",
        category="feeling",
        importance=FEELING if has_cause else MOOD,
        valence=valence,
        period=timing.period or (Period(setting.day, setting.day) if felt_now else None),
        plan=timing.when == "ahead",
    )


def _is_yearly(statement: Statement) -> bool:
    main = statement.main
    return main.verb == "be" and has_stem([main.subject[-1], *content(main.rest)[:1]], known.ANNIVERSARIES)
