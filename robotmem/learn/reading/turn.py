"""Reads one turn of the person's."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace

from robotmem.learn.grammar.lexicon import Tag
from robotmem.learn.grammar.phrases import content, has_tag, has_word
from robotmem.learn.grammar.stance import statements
from robotmem.learn.grammar.statements import Statement
from robotmem.learn.grammar.wording import as_sentence, third_person
from robotmem.learn.grammar.words import Sentence, Word, phrase, sentences, spoken
from robotmem.learn.reading import answers, corrections, play, secrets
from robotmem.learn.reading.asides import asides_in, self_descriptions
from robotmem.learn.reading.facts import ASKED_FOR, FEELING, MOOD, claims_of
from robotmem.learn.reading.guesses import guesses_at
from robotmem.learn.reading.pronouns import without_pronoun
from robotmem.learn.reading.requests import standing_request
from robotmem.learn.reading.setting import Guess, Reading, Setting
from robotmem.learn.reading.topics import category_of
from robotmem.text.claims import Claim
from robotmem.text.gist import repeats

MOST_CLAIMS = 24
WORDS_A_PRONOUN_REACHES = 40
_ANSWER_CONFIDENCE = 0.8
_ELABORATES = ("mostly", "mainly", "especially", "usually", "particularly")


def read_turn(text: str, setting: Setting) -> Reading:
    reading = Reading(
        private=secrets.is_private(text, setting.earlier),
        hides_previous=secrets.hides_previous(text),
        retracts_previous=play.takes_back(text),
    )
    if corrected := _corrected(text, setting):
        reading.claims, reading.retracts_previous = corrected, True
        return reading
    said = _joined(sentences(play.real_part(text, setting.earlier), setting.names))
    claims, guesses = _claims(said, setting)
    if said and not claims and setting.earlier and not setting.earlier[-1].by_person:
        question, answer = answers.question_in(setting.earlier[-1].text), answers.short_answer(said[0].words)
        if question and answer and not said[0].asks:
            whole = answers.as_statement(question, answer)
            claims, reading.open_answer = read_answer(whole or "", setting), whole is None
            guesses = [] if claims else guesses
    reading.claims = _with_causes(_distinct(claims[:MOST_CLAIMS]))
    reading.guesses = guesses[:MOST_CLAIMS]
    return reading


def read_answer(whole: str, setting: Setting) -> list[Claim]:
    """The claims of a short answer that has been made into a whole sentence."""
    claims, _ = _claims(list(sentences(whole, setting.names)), setting)
    return [
        replace(claim, confidence=_ANSWER_CONFIDENCE, leans_on=claim.leans_on or setting.earlier[-1].id)
        for claim in claims
    ]


def _claims(said: list[Sentence], setting: Setting) -> tuple[list[Claim], list[Guess]]:
    claims, guesses, before = list[Claim](), list[Guess](), list[Word]()
    for statement in (statement for sentence in said for statement in statements(sentence)):
        claims += (made := list(_of_statement(statement, before, setting)))
        guesses += guesses_at(statement, made, setting)
        before = [*before, *statement.words][-WORDS_A_PRONOUN_REACHES:]
    return claims, guesses


def _of_statement(statement: Statement, before: list[Word], setting: Setting) -> Iterator[Claim]:
    if request := standing_request(statement, setting):
        yield request
    elif statement.stance == "asserted":
        yield from _asserted(statement, before, setting)
    elif statement.stance == "fragment" and not _was_asked(setting):
        for whole in _parsed(self_descriptions(statement.main.rest)):
            yield from claims_of(whole, setting)
    elif statement.stance == "commanded" or (statement.stance == "asked" and has_word(statement.main.body[:2], "you")):
        yield from _kept_as_said(statement, setting)
        yield from (claim for cause in statement.causes for claim in claims_of(cause, setting))


def _asserted(statement: Statement, before: list[Word], setting: Setting) -> Iterator[Claim]:
    main, leans_on = without_pronoun(statement.main, before, setting)
    claims = list(claims_of(replace(statement, main=main), setting))
    has_fact = any(claim.kind == "semantic" and not claim.presupposed for claim in claims)
    asides = _parsed(asides_in(statement.main))
    for inner in (*statement.causes, *asides):
        # The claim for the whole statement holds these words already, so a second one must add something.
        claims += [
            replace(claim, presupposed=claim.presupposed or inner in asides)
            for claim in claims_of(inner, setting)
            if claim.core or claim.plan or not claims or (claim.gist and not has_fact)
        ]
    return (replace(claim, leans_on=leans_on) for claim in claims)


def _parsed(texts: Iterable[str]) -> list[Statement]:
    return [statement for text in texts for sentence in sentences(text) for statement in statements(sentence)]


def _was_asked(setting: Setting) -> bool:
    return any(not turn.by_person and answers.question_in(turn.text) for turn in setting.earlier[-1:])


def _kept_as_said(statement: Statement, setting: Setting) -> Iterator[Claim]:
    """What follows "remember that" is kept even if it is no clause that the grammar knows."""
    rest = statement.main.rest
    if (
        re.match("remember|do not forget", spoken(statement.main.body))
        and has_word(rest[:1], "that", ",")
        and len(content(rest)) > 1
    ):
        text = as_sentence(third_person(rest[1:], setting.speaker, setting.listener))
        yield Claim(kind="semantic", text=text, category=category_of(rest), importance=ASKED_FOR)


def _corrected(text: str, setting: Setting) -> list[Claim]:
    """Reads the person's last turn again, as they meant it."""
    place = next((place for place in reversed(range(len(setting.earlier))) if setting.earlier[place].by_person), None)
    if place is None or not (meant := corrections.corrected(setting.earlier[place].text, text)):
        return []
    claims = read_turn(meant, replace(setting, earlier=setting.earlier[:place])).claims
    return [replace(claim, leans_on=setting.earlier[place].id) for claim in claims]


def _joined(said: Iterable[Sentence]) -> list[Sentence]:
    """An afterthought such as "Mostly jazz." belongs to the sentence before it."""
    joined: list[Sentence] = []
    for sentence in said:
        has_verb = has_tag(sentence.words, Tag.PRONOUN, Tag.AUXILIARY, Tag.THIRD)
        if joined and sentence.words[0].low in _ELABORATES and not (has_verb or sentence.asks or joined[-1].asks):
            joined[-1].words += [*phrase(f", {sentence.words[0].low}"), *sentence.words[1:]]
        else:
            joined.append(sentence)
    return joined


def _with_causes(claims: list[Claim]) -> list[Claim]:
    """A bare "I'm so sad" is about the one other thing that the turn tells."""
    told = [claim for claim in claims if claim.kind in ("semantic", "episodic") and not claim.presupposed]
    for feeling in claims if len(told) == 1 else ():
        if feeling.kind == "emotional" and feeling.importance == MOOD:
            feeling.text, feeling.importance = f"{told[0].text} {feeling.text}", FEELING
            feeling.leans_on = feeling.leans_on or told[0].leans_on
    return claims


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
