"""Feelings that the speaker names as their own."""

import re

from robotmem.learn.grammar.lexicon import Tag
from robotmem.learn.grammar.statements import Statement
from robotmem.learn.grammar.words import spoken
from robotmem.learn.vocabulary import FEARS, FEELINGS

_DEGREE = r"(?:(?:a|bit|little|tad|so|such|an|more|kind|of|sort|like|all) )*"
_FELT = re.compile(
    rf"(?:am|are|was|were|been|feel|feels|feeling|felt|get|got|getting) {_DEGREE}(?P<feeling>\S+)(?: (?P<next>\S+))?"
)
_CAUSED = re.compile(rf"(?:made|making|makes|left|got|has) (?:me|us) (?:feel )?{_DEGREE}(?P<feeling>\S+)")
_SHOWN = re.compile(
    r"(?:cried|crying|panicked|miss|missing|missed) (?!the bus|the train|you)|(?:cried|crying|panicked)$|(?:upset|scared|annoyed|embarrassed|hurt) (?:me|my feelings)"
)
_ONLY_AFTER_FEEL = {
    "good": 1,
    "great": 1,
    "amazing": 1,
    "better": 1,
    "bad": -1,
    "down": -1,
    "awful": -1,
    "terrible": -1,
    "alone": -1,
    "left": -1,
    "low": -1,
}
_POLITENESS = re.compile(r"\bto (?:hear|help|know|meet)\b|\b(?:for|of) you\b|\b(?:glad|happy|afraid) (?:that )?you\b")


def valence_of(statement: Statement, of_speaker: bool) -> int | None:
    """1 or -1 if the statement tells of a feeling at one moment. A lasting fear or habit is a fact instead."""
    clause = statement.main
    if (
        not clause.verbs
        or clause.verbs.tense in ("future", "modal", "former")
        or _POLITENESS.search(spoken(statement.words))
    ):
        return None
    predicate = spoken(word for word in clause.predicate if word.tag is not Tag.PAUSE)
    if any(word.low in ("always", "usually", "never", "often") for word in clause.verbs.words):
        return None
    found = _CAUSED.match(predicate) or (_FELT.match(predicate) if of_speaker else None)
    if not found:
        shown = _SHOWN.match(predicate) and (of_speaker or " m" in predicate) and not clause.verbs.negated
        return -1 if shown and not (clause.verb == "miss" and clause.verbs.tense == "past") else None
    feeling = found["feeling"]
    general = clause.verbs.main.low in ("makes", "get") and clause.subject[0].low not in ("it", "that", "this")
    if general or (feeling in FEARS and found.groupdict().get("next") == "of" and clause.verbs.tense == "present"):
        return None
    valence = FEELINGS.get(feeling) or (
        _ONLY_AFTER_FEEL.get(feeling) if "feel" in predicate or "felt" in predicate else None
    )
    return valence and (-valence if clause.verbs.negated else valence)
