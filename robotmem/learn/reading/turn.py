"""Reads one turn of the person's."""

import re
from collections.abc import Iterator
from dataclasses import replace

from robotmem.learn.grammar.statements import Statement, statements
from robotmem.learn.grammar.words import Sentence, Word, sentences
from robotmem.learn.reading import answers, play, secrets
from robotmem.learn.reading.facts import claims_of
from robotmem.learn.reading.requests import standing_request
from robotmem.learn.reading.setting import Reading, Setting
from robotmem.learn.reading.subjects import without_pronoun
from robotmem.text.claims import Claim
from robotmem.text.gist import repeats

MOST_CLAIMS = 24
_ANSWER_CONFIDENCE = 0.8
_CORRECTIONS = [
    re.compile(rf"\W*(?:(?:no|nope|oops|sorry|wait|actually|um|oh)\W+)*{pattern}\W*", re.I)
    for pattern in [
        r"not (?P<wrong>[\w' -]{1,30}?)(?:,| but| it'?s| i said| i meant?)+ (?P<right>[\w' -]{1,30})",
        r"(?:(?:i said|i meant?|it'?s|it is) )?(?P<right>(?!i\b|im\b|i'm\b)[\w' -]{1,30}?),? not (?P<wrong>[\w' -]{1,30})",
    ]
]


def read_turn(text: str, setting: Setting) -> Reading:
    reading = Reading(
        private=secrets.is_private(text, setting.earlier),
        hides_previous=secrets.hides_previous(text),
        retracts_previous=play.takes_back(text, setting.earlier),
    )
    if corrected := _corrected(text, setting):
        reading.claims, reading.retracts_previous = corrected, True
        return reading
    said = list(sentences(play.real_part(text, setting.earlier), setting.names))
    claims = list(_claims(said, setting))
    if said and not claims and setting.earlier and not setting.earlier[-1].by_person:
        question, answer = answers.question_in(setting.earlier[-1].text), answers.short_answer(said[0].words)
        if question and answer and not said[0].asks:
            whole = answers.as_statement(question, answer)
            claims, reading.open_answer = read_answer(whole or "", setting), whole is None
    reading.claims = _distinct(claims)[:MOST_CLAIMS]
    return reading


def read_answer(whole: str, setting: Setting) -> list[Claim]:
    """The claims of a short answer that has been made into a whole sentence."""
    claims = _claims(list(sentences(whole, setting.names)), setting)
    return [
        replace(claim, confidence=_ANSWER_CONFIDENCE, leans_on=claim.leans_on or setting.earlier[-1].id)
        for claim in claims
    ]


def _claims(said: list[Sentence], setting: Setting) -> Iterator[Claim]:
    before: list[Word] = []
    for sentence in said:
        for statement in statements(sentence):
            if request := standing_request(statement, setting):
                yield request
            elif statement.stance == "asserted":
                yield from _asserted(statement, before, setting)
            before = [*before, *statement.words][-40:]


def _asserted(statement: Statement, before: list[Word], setting: Setting) -> Iterator[Claim]:
    main, leans_on = without_pronoun(statement.main, before, setting)
    claims = list(claims_of(replace(statement, main=main), setting))
    whole = any(claim.kind == "semantic" and not claim.presupposed for claim in claims)
    for cause in statement.causes:
        claims += [
            claim
            for claim in claims_of(cause, setting)
            if claim.core or claim.plan or not claims or (claim.gist and not whole)
        ]
    return (replace(claim, leans_on=leans_on) for claim in claims)


def _corrected(text: str, setting: Setting) -> list[Claim]:
    """Reads the person's last turn again after "no, Tuesday, not Thursday"."""
    place = next((place for place in reversed(range(len(setting.earlier))) if setting.earlier[place].by_person), None)
    found = next(filter(None, (pattern.fullmatch(text.replace("’", "'")) for pattern in _CORRECTIONS)), None)
    if place is None or not found:
        return []
    previous = setting.earlier[place]
    mended, changes = re.subn(rf"\b{re.escape(found['wrong'])}\b", lambda _: found["right"], previous.text, flags=re.I)
    if not changes or len(found["right"].split()) > len(found["wrong"].split()) + 1:
        return []
    claims = read_turn(mended, replace(setting, earlier=setting.earlier[:place])).claims
    return [replace(claim, leans_on=previous.id) for claim in claims]


def _distinct(claims: list[Claim]) -> list[Claim]:
    """Drops what the same turn says better."""
    kept: list[Claim] = []
    for claim in sorted(claims, key=lambda claim: (claim.presupposed, -len(claim.gist.terms) if claim.gist else 0)):
        if not any(
            claim.text == other.text or (claim.gist and other.gist and repeats(claim.gist, other.gist))
            for other in kept
        ):
            kept.append(claim)
    return sorted(kept, key=claims.index)
