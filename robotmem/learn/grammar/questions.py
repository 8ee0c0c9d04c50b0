"""Tells a question by its word order, since a recogniser gives no question mark."""

from robotmem.learn.grammar.clauses import Clause
from robotmem.learn.grammar.lexicon import Tag
from robotmem.learn.grammar.phrases import has_tag
from robotmem.learn.grammar.verbs import skip_adverbs
from robotmem.learn.grammar.words import Words

_REACTIONS = frozenset("funny cool nice fun lovely sweet sad odd weird exciting interesting".split())
_AGREEING = {
    "am": "i",
    "is": "he she it that this there",
    "are": "you we they there",
    "was": "i he she it that there",
    "were": "you we they there",
    "does": "he she it that",
    "has": "he she it",
    "do": "i you we they",
    "have": "i you we they",
}


def opens_question(words: Words, place: int, fresh: bool, at_break: bool) -> bool:
    first, ahead = words[place], words[place + 1 : place + 5]
    if first.tag is not Tag.WH:
        return _inverted(words, place, at_break)
    if ahead and (ahead[0].low in ("a", "an") or (first.low == "how" and _exclaims(ahead))):
        return False
    if ahead and (ahead[0].low in ("about", "if") or (fresh and first.low != "when")):
        return True
    relative = first.low in ("who", "which") and not fresh
    for step, following in enumerate(ahead, 1):
        if following.tag in (Tag.AUXILIARY, Tag.MODAL):
            return _inverted(words, place + step, at_break=step == 1 and not relative) or (step == 1 and not relative)
        if following.tag in (Tag.PRONOUN, Tag.DETERMINER):
            break
    return fresh and not ahead


def _exclaims(ahead: Words) -> bool:
    """As in "how funny my dad does too"."""
    return ahead[0].low in _REACTIONS and not has_tag(ahead[1:2], Tag.AUXILIARY, Tag.MODAL)


def _inverted(words: Words, place: int, at_break: bool) -> bool:
    verb = words[place]
    after = [word for word in words[place + 1 : place + 4] if word.tag is not Tag.NOT]
    if verb.tag not in (Tag.AUXILIARY, Tag.MODAL) or verb.low in ("be", "been", "being", "had") or not after:
        return False
    if after[0].low in _AGREEING.get(verb.low, "i you we he she it they that there").split():
        return at_break or (after[0].low in ("i", "you", "we", "they", "he", "she") and words[place - 1].low != "to")
    opens = at_break and (place == 0 or words[place - 1].low not in ("and", "but", "that"))
    if verb.low in ("do", "have", "am"):
        return opens and verb.low == "do" and after[0].tag is Tag.PLURAL
    return opens and (after[0].tag in (Tag.NOUN, Tag.PLURAL, Tag.PRONOUN, Tag.DETERMINER) and after[0].low != "a")


def question_at(words: Words, place: int) -> Clause:
    """Takes in the subject, so that "do I like" is not read again as "I like"."""
    if place + 1 < len(words) and words[place + 1].low == "about":
        return Clause("question", rest=list(words[place : place + 2]))
    for end in range(place, min(len(words), place + 5)):
        if words[end].tag in (Tag.AUXILIARY, Tag.MODAL):
            end = skip_adverbs(words, end + 1)
            owner = end < len(words) and words[end].tag is Tag.DETERMINER
            return Clause("question", rest=list(words[place : end + 1 + owner]))
    return Clause("question", rest=list(words[place : place + 2]))
