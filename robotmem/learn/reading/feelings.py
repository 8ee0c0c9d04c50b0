"""Feelings that the speaker names as their own."""

import re

from robotmem.learn.grammar.phrases import has_word
from robotmem.learn.grammar.statements import Statement
from robotmem.learn.grammar.words import spoken
from robotmem.learn.vocabulary import FEARS, FEELINGS, pattern

_FEELING = r"(?:(?:a|bit|little|tad|so|such|an|more|kind|of|sort|like|all) )*(?P<feeling>\S+)(?P<of> of)?"
_FELT = re.compile(rf"(?:am|are|was|were|been|feel|feels|feeling|felt|get|got|getting) {_FEELING}")
_CAUSED = re.compile(rf"(?:made|making|makes|left|got|has) (?:me|us) (?:feel )?{_FEELING}")
_SHOWN = pattern("cried; crying; panicked; (?:miss|missing) (?!the bus|the train|you)\\w+")
_PROVOKED = pattern("(?:upset|scared|annoyed|embarrassed|hurt) (?:me|my feelings)")
# "I'm good" only answers a greeting, but "I feel good" tells of a feeling.
_ONLY_AFTER_FEEL = dict.fromkeys("good great amazing better".split(), 1)
_ONLY_AFTER_FEEL |= dict.fromkeys("bad down awful terrible alone left low".split(), -1)
_POLITENESS = pattern("to (?:hear|help|know|meet); (?:for|of) you; (?:glad|happy|afraid) (?:that )?you")


def valence_of(statement: Statement, of_speaker: bool) -> int | None:
    """1 or -1 if the statement tells of a feeling at one moment. A lasting fear or habit is a fact instead."""
    clause, verbs = statement.main, statement.main.verbs
    if not verbs or verbs.tense in ("future", "modal", "former") or has_word(verbs.words, "always", "usually", "never"):
        return None
    predicate = spoken(clause.predicate)
    if _PROVOKED.match(predicate) or (of_speaker and _SHOWN.match(predicate)):
        return None if verbs.negated else -1
    found = _CAUSED.match(predicate) or (_FELT.match(predicate) if of_speaker else None)
    if not found or _POLITENESS.search(spoken(statement.words)):
        return None
    if re.match(rf"\w+ an? {re.escape(found['feeling'])} \w", predicate):  # "a proud aunt" is what they are
        return None
    habit = verbs.main.low in ("makes", "get") and not has_word(clause.subject, "it", "that", "this")
    if habit or (found["feeling"] in FEARS and found["of"] and verbs.tense == "present"):
        return None
    valence = (FEELINGS | _ONLY_AFTER_FEEL if re.search("feel|felt", predicate) else FEELINGS).get(found["feeling"])
    return valence and (-valence if verbs.negated else valence)
