"""The verb group of a clause: its tense, aspect and negation."""

from dataclasses import dataclass, replace
from typing import Literal

from robotmem.learn.grammar import lexicon
from robotmem.learn.grammar.lexicon import Tag
from robotmem.learn.grammar.words import Word, Words
from robotmem.learn.vocabulary import ING_ADJECTIVES, SAME_IN_THE_PAST

Tense = Literal["present", "past", "perfect", "former", "future", "modal"]
"""`former` is "used to"."""

_OPEN = frozenset({Tag.BASE, Tag.NOUN, Tag.ADJECTIVE})
_PRESENT = _OPEN | {Tag.THIRD, Tag.PLURAL}
_TENSES: dict[str, Tense] = {"was": "past", "were": "past", "had": "past", "did": "past", "been": "perfect"}
_PLURAL_SUBJECTS = frozenset({"i", "we", "you", "they"})


@dataclass(frozen=True, repr=False)
class Verbs:
    words: Words
    main: Word
    tense: Tense
    progressive: bool = False

    @property
    def negated(self) -> bool:
        return any(word.tag is Tag.NOT for word in self.words)

    @property
    def modal(self) -> str | None:
        return next((word.low for word in self.words if word.tag is Tag.MODAL), None)


def is_base(word: Word) -> bool:
    """It can follow "to" or a modal."""
    if word.low in ("be", "have", "do", "like") or word.low in SAME_IN_THE_PAST:
        return True
    return word.tag in _OPEN and not word.is_name and lexicon.can_be_verb(word.low)


def skip_adverbs(words: Words, place: int) -> int:
    while place < len(words) and words[place].tag in (Tag.ADVERB, Tag.NOT):
        place += 1
    return place


def verbs_at(words: Words, start: int, subject: Word) -> Verbs | None:
    """The finite verb group that starts here, if it agrees with the subject's last word."""
    place = skip_adverbs(words, start)
    if place < len(words) - 1 and words[place].low == "like" and words[place + 1].tag in (Tag.BASE, Tag.AUXILIARY):
        place += 1
    if place == len(words) or not (tense := _finite(words[place], subject)):
        return None
    group = Verbs(words[start : place + 1], words[place], tense)
    while longer := _extended(group, words, start):
        group = longer
    return group


def _finite(verb: Word, subject: Word) -> Tense | None:
    if verb.is_name or verb.low in ("be", "being"):
        return None
    if verb.tag is Tag.MODAL:
        return "future" if verb.low in ("will", "shall") else "modal"
    if verb.tag is Tag.AUXILIARY:
        return _TENSES.get(verb.low, "present")
    if _is_past(verb) or (verb.low in SAME_IN_THE_PAST and verb.low != "read"):
        return "past"
    if subject.low in _PLURAL_SUBJECTS:
        # After "I" even a word that no list knows as a verb is one: "I skateboard".
        return "present" if is_base(verb) or (verb.tag in _PRESENT and subject.low in ("i", "we")) else None
    if verb.tag is Tag.THIRD or (verb.tag is Tag.PLURAL and lexicon.can_be_verb(verb.low)):
        return "present"
    if verb.tag is Tag.PLURAL and (
        subject.low in ("he", "she") or (subject.is_name and not lexicon.is_common(verb.low))
    ):
        return "present"
    return "present" if subject.tag is Tag.PLURAL and is_base(verb) else None


def _extended(group: Verbs, words: Words, start: int) -> Verbs | None:
    """Takes in the next verb, if the last one is only its helper."""
    place = skip_adverbs(words, start + len(group.words))
    if place >= len(words):
        return None
    helper, verb = group.main, words[place]
    if (
        verb.low == "to"
        and place + 1 < len(words)
        and (is_base(words[place + 1]) or (helper.low == "used" and words[place + 1].tag is Tag.NOUN))
    ):
        infinitive = replace(group, words=words[start : place + 2], main=words[place + 1], progressive=False)
        if helper.low == "going" and infinitive.main.low not in ("school", "bed", "work", "camp", "class", "church"):
            return replace(infinitive, tense="future" if group.tense == "present" else "modal")
        if helper.low in ("used", "use") and not any(word.stem == "be" for word in group.words):
            return replace(infinitive, tense="former")
        return replace(infinitive, tense="modal") if helper.stem == "have" and group.tense == "present" else None
    longer = replace(group, words=words[start : place + 1], main=verb)
    if helper.tag is Tag.MODAL:
        return longer if is_base(verb) or verb.tag in _OPEN else None
    if helper.stem == "be" and _is_gerund(verb) and not _names_a_pastime(words[max(0, start - 4) : start]):
        return replace(longer, progressive=True)
    if helper.stem == "have" and _is_participle(verb, words[place + 1 : place + 2]):
        perfect = group.tense == "present" and verb.low != "got"
        return replace(longer, tense="perfect" if perfect else group.tense)
    if helper.stem == "do" and len(group.words) < 4 and is_base(verb):
        emphatic = verb.tag in (Tag.BASE, Tag.AUXILIARY) or verb.low in ("like", "love", "work")
        return longer if emphatic or longer.negated else None
    if verb.tag is Tag.NOT or place > start + len(group.words):
        return replace(group, words=words[start:place]) if helper.tag is Tag.AUXILIARY else None
    return None


def _names_a_pastime(subject: Words) -> bool:
    """In "my hobby is knitting", nothing is knitting."""
    return any(word.stem in ("hobbi", "favorit", "passion", "job", "sport") for word in subject)


def _is_past(word: Word) -> bool:
    """The word list takes "baked" for an adjective."""
    return word.tag is Tag.PAST or (word.tag is Tag.ADJECTIVE and word.low.endswith("ed"))


def _is_gerund(word: Word) -> bool:
    is_ing = word.low.endswith("ing") and word.tag is not Tag.PRONOUN and len(word.low) > 4
    return is_ing and not word.is_name and word.low not in ING_ADJECTIVES


def _is_participle(word: Word, after: Words) -> bool:
    if word.low in ("been", "had", "come", "run", "become") or word.low in SAME_IN_THE_PAST:
        return True
    # "I have mixed feelings" and "I have braided hair" are about having.
    return _is_past(word) and not (after and after[0].low in ("hair", "eyes", "feelings", "ears"))
