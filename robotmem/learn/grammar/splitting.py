"""Finds the clauses of a sentence. A recogniser gives no commas, so a clause starts wherever a subject meets a verb."""

import re
from dataclasses import replace
from itertools import pairwise

from robotmem.learn.grammar.clauses import Clause
from robotmem.learn.grammar.lexicon import Tag
from robotmem.learn.grammar.phrases import content, has_tag, has_word
from robotmem.learn.grammar.questions import opens_question, question_at
from robotmem.learn.grammar.subjectless import command_at, with_implied_speaker
from robotmem.learn.grammar.verbs import Verbs, is_base, verbs_at
from robotmem.learn.grammar.words import NOMINAL, Sentence, Word, Words, spoken, word
from robotmem.learn.vocabulary import BELIEVING, LIKING, RELATIONS, SAYING, TIME_NOUNS, TITLES, either

LONGEST_SUBJECT = 10
LONGEST_TRAILING_QUESTION = 10
_ALWAYS_SUBJECTS = frozenset("i we he she they".split())
_SOMETIMES_SUBJECTS = frozenset(
    "you it that this there mine everyone everybody nobody someone everything nothing".split()
)
_REACTING = either("same(?: here)?; me too; nice; cool; fine; good; great; not much; thanks; oh; yes; yeah")
_REACTION = re.compile(rf"{_REACTING}(?: {_REACTING})*")
_OPENS_A_QUESTION = frozenset("what how any ever hbu wbu".split())
_OF_A_NEW_REMARK = (Tag.PRONOUN, Tag.BASE, Tag.AUXILIARY)
_BETWEEN_CLAUSES = frozenset({Tag.PAUSE, Tag.CONJUNCTION, Tag.INTERJECTION})


def clauses(sentence: Sentence) -> list[Clause]:
    words, found, place = sentence.words, list[Clause](), 0
    loose: list[Word] = []  # since the last verb group
    while place < len(words):
        last = found[-1] if found else None
        if clause := _clause_at(words, place, last, loose[-LONGEST_SUBJECT:]):
            _share(loose, found, clause)
            place, loose = place + len(clause.body) - clause.supplied, []
        else:
            loose.append(words[place])
            place += 1
    if not found:
        return [Clause("fragment", rest=loose)]
    cut = _question_start(loose) if sentence.asks and found[-1].mood == "statement" else len(loose)
    found[-1].rest += loose[:cut]
    return [*found, Clause("question", rest=loose[cut:])] if loose[cut:] else found


def _question_start(loose: Words) -> int:
    """Where a question with no verb begins, as in "I keep bees, any hobbies?"."""
    for place in range(max(1, len(loose) - LONGEST_TRAILING_QUESTION), len(loose)):
        current = loose[place]
        echoes = loose[place - 1].tag is Tag.PREPOSITION or (current.tag is Tag.WH and not loose[place + 1 :])
        if current.low in _OPENS_A_QUESTION and content(loose[:place]) and not echoes:
            return place - (loose[place - 1].tag is Tag.PAUSE)
        if current.tag is Tag.PAUSE and content(loose[:place]) and has_tag(loose[place:], *_OF_A_NEW_REMARK):
            return place
    return len(loose)


def _share(loose: list[Word], found: list[Clause], clause: Clause) -> None:
    """Divides the words between two verb groups into the end of one clause and the lead of the next."""
    cut = _lead_start(loose, opens_sentence=not found)
    if found:
        found[-1].rest += loose[:cut]
    elif cut:
        found.append(Clause("fragment", rest=loose[:cut]))
    clause.lead = loose[cut:]
    found.append(clause)


def _lead_start(loose: Words, opens_sentence: bool) -> int:
    cut = len(loose)
    while cut and (_links(loose[cut - 1]) or loose[cut - 1].tag is Tag.ADVERB):
        cut -= 1
    at_that = 0 < cut < len(loose) and loose[cut].low == "that"
    if at_that and (loose[cut - 1].tag is Tag.PREPOSITION or has_tag(loose[cut:], Tag.PAUSE)):
        return cut + 1  # the object, as in "good luck with that" and "sorry to hear that,"
    if cut > 1 and loose[cut - 2].low == "how":
        return _lead_start(loose[: cut - 1], opens_sentence)
    # A phrase that sets the scene, such as "and on Sundays" or "two days ago", belongs to the clause after it.
    for start in range(max(0, cut - 6), cut):
        opens = loose[start - 1].low in ("and", "but", "so", "because") if start else opens_sentence
        opens |= opens_sentence and all(_links(word) or word.tag is Tag.ADVERB for word in loose[:start])
        sets_scene = loose[start].tag in (Tag.PREPOSITION, Tag.CONJUNCTION) or loose[cut - 1].stem in TIME_NOUNS
        if opens and sets_scene:
            return _lead_start(loose[:start], opens_sentence) if start else 0
    while cut < len(loose) and loose[cut].tag is Tag.ADVERB and (cut or not opens_sentence):
        if loose[cut].low in ("then", "actually", "sometimes", "maybe"):
            break
        cut += 1
    return cut


def _links(word: Word) -> bool:
    return word.tag in _BETWEEN_CLAUSES or word.tag is Tag.WH or word.low == "that"


def _clause_at(words: Words, place: int, last: Clause | None, loose: Words) -> Clause | None:
    solid = [word for word in loose if word.tag is not Tag.ADVERB]
    fresh = last is None and all(word.tag in _BETWEEN_CLAUSES for word in solid)
    at_break = fresh or has_tag(solid[-1:], *_BETWEEN_CLAUSES) or has_word(solid[-1:], "when", "that")
    if opens_question(words, place, fresh, at_break):
        return question_at(words, place)
    if clause := _with_subject(words, place, last, loose, at_break):
        return clause
    if last and has_word(solid[-1:], "and", "but") and (clause := _sharing_subject(words, place, last, loose)):
        return clause
    # After a pleasantry such as "not much," or "I'm fine,", the sentence starts again.
    restarts = (
        len(solid) <= 4
        and has_tag(solid[-1:], Tag.PAUSE)
        and (not last or (last.verb in ("be", "do") and not has_tag(solid, Tag.DETERMINER)))
    )
    restarts |= last is None and bool(_REACTION.fullmatch(spoken(solid)))
    if (fresh or restarts) and (clause := with_implied_speaker(words, place)):
        return clause
    return command_at(
        words, place, fresh, loose[-1] if loose else None, in_list=bool(last and last.mood == "statement")
    )


def _with_subject(words: Words, place: int, last: Clause | None, loose: Words, at_break: bool) -> Clause | None:
    first = words[place]
    is_object = not at_break and bool(last or loose) and (not loose or loose[-1].tag is Tag.PREPOSITION)
    is_object &= not (last and replace(last, rest=list(loose)).takes_clause)
    if first.low in _ALWAYS_SUBJECTS or first.low in _SOMETIMES_SUBJECTS:
        verbs = verbs_at(words, place + 1, first)
        certain = verbs and (first.low in _ALWAYS_SUBJECTS or at_break or _is_plainly_finite(verbs))
        if certain and (first.low in _ALWAYS_SUBJECTS or not is_object) and not _is_relative(first, loose):
            return Clause("statement", [first], verbs)
        if first.low not in ("i", "this", "that"):
            return None
    introduced = last is not None and not loose and last.verb in SAYING | BELIEVING - {"find", "learn", "know"}
    if is_object or not _may_open_subject(first, loose, at_break or introduced or last is None):
        return None
    return _with_noun_subject(words, place, cautious=not at_break and last is not None)


def _is_relative(first: Word, loose: Words) -> bool:
    return first.low == "that" and bool(loose) and loose[-1].tag in (Tag.NOUN, Tag.PLURAL, Tag.PRONOUN)


def _is_plainly_finite(verbs: Verbs) -> bool:
    return any(word.tag in (Tag.AUXILIARY, Tag.MODAL, Tag.THIRD) for word in verbs.words)


def _may_open_subject(first: Word, loose: Words, at_break: bool) -> bool:
    before = loose[-1] if loose else None
    if before and before.tag in (Tag.DETERMINER, Tag.OWNS, Tag.PREPOSITION) and before.low not in ("that", "like"):
        return False
    if first.low in ("my", "our", "his", "her", "their", "your", "the"):
        return True
    if at_break:
        timely = first.low in ("today", "tomorrow", "yesterday", "tonight")
        return timely or first.tag in NOMINAL or first.tag in (Tag.DETERMINER, Tag.GERUND) or first.low == "me"
    named_already = before and (before.is_name or before.stem in RELATIONS or before.low in ("called", "named"))
    return (
        (first.is_name or first.stem in TITLES) and not named_already and not (before and before.tag is Tag.ADJECTIVE)
    )


def _with_noun_subject(words: Words, start: int, cautious: bool) -> Clause | None:
    for end in range(start + 1, min(len(words), start + LONGEST_SUBJECT)):
        subject, head = words[start:end], words[end - 1]
        if head.tag is Tag.PAUSE and end - start > 2:
            head = words[end - 2]
        if _can_end_subject(head, subject):
            several = any(word.low == "and" for word in subject)
            verbs = verbs_at(words, end, word("they") if several and words[end].tag is not Tag.THIRD else head)
            if verbs and _is_the_verb(verbs, subject, words[end + len(verbs.words) :], cautious):
                return Clause("statement", subject, verbs)
        if not _continues_subject(words[end], subject):
            break
    return None


def _can_end_subject(head: Word, subject: Words) -> bool:
    if len(subject) > 1 and subject[-2].low in ("to", "and", "of"):
        return head.tag is not Tag.DETERMINER
    lone = len(subject) == 1 and head.tag in (Tag.GERUND, Tag.ADVERB, Tag.ADJECTIVE)
    return lone or head.tag in NOMINAL or head.tag in (Tag.BASE, Tag.GERUND)


def _continues_subject(following: Word, subject: Words) -> bool:
    before = subject[-1]
    if subject[0].tag is Tag.ADVERB:
        return False
    if following.tag is Tag.PAUSE:
        return before.is_name if any(word.tag is Tag.PAUSE for word in subject) else before.stem in RELATIONS
    if before.tag is Tag.PAUSE:
        return following.is_name or following.stem in TITLES
    if following.tag is Tag.DETERMINER:
        return before.low == "and" or before.tag in (Tag.PREPOSITION, Tag.GERUND)
    if following.low in ("i", "me"):
        return before.low == "and" and subject[-2].tag is not Tag.NUMBER and subject[-2].tag is not Tag.ADJECTIVE
    if following.tag is Tag.PREPOSITION:
        return following.low in ("of", "at", "in", "from", "to", "for", "with") and subject[0].tag is not Tag.ADJECTIVE
    if before.low == "to":
        return is_base(following) or following.tag in NOMINAL
    if following.low in ("called", "named"):
        return True
    return (
        following.tag in NOMINAL
        or following.tag is Tag.OWNS
        or following.low == "and"
        or (
            following.tag in (Tag.GERUND, Tag.BASE)
            and before.tag in (Tag.ADJECTIVE, Tag.NOUN, Tag.PREPOSITION, Tag.CONJUNCTION)
        )
    )


def _is_the_verb(verbs: Verbs, subject: Words, after: Words, cautious: bool) -> bool:
    """Tells "my dad works hard" from "my dance shoes are red" and "a dog called Rex"."""
    if any(word.tag in (Tag.AUXILIARY, Tag.MODAL) for word in verbs.words):
        return verbs.words[0].low != "am"
    if subject[-1].tag in (Tag.ADVERB, Tag.ADJECTIVE, Tag.BASE) or (subject[-1].tag is Tag.GERUND and subject[1:]):
        return False
    if after and after[0].tag in (Tag.AUXILIARY, Tag.MODAL, Tag.THIRD):
        return False
    if (
        verbs.main.low in ("called", "named")
        and after
        and after[0].tag not in (Tag.PRONOUN, Tag.DETERMINER, Tag.ADVERB)
    ):
        return False
    if verbs.main.tag in (Tag.THIRD, Tag.PAST) or (
        verbs.main.tag is Tag.BASE and subject[-1].tag is Tag.PLURAL and after
    ):
        return subject[0].low not in ("a", "an") or bool(after)
    animate = any(word.is_name or word.stem in RELATIONS for word in subject[-1:]) or subject[-1].low in ("i", "me")
    if not after or after[0].tag in _BETWEEN_CLAUSES:
        return animate and not cautious and subject[0].low != "a"
    return animate or after[0].low in ("me", "my") or (subject[0].low in ("my", "our") and after[0].low != "of")


def _sharing_subject(words: Words, place: int, last: Clause, loose: Words) -> Clause | None:
    """The second half of "I live here and work in town", but not of "I like to read and write stories"."""
    if last.mood != "statement" or not last.verbs or len(loose) == 1:
        return None
    verbs = verbs_at(words, place, last.subject[-1])
    if not verbs or verbs.main.low in ("called", "named"):
        return None
    after = words[place + len(verbs.words) :]
    if verbs.words[-1].tag not in (Tag.AUXILIARY, Tag.MODAL) and len(verbs.words) == 1:
        in_infinitive = any(a.low == "to" and b.tag is Tag.BASE for a, b in pairwise(loose))
        has_object = bool(after) and after[0].tag in (Tag.DETERMINER, Tag.PREPOSITION, Tag.PRONOUN, Tag.GERUND)
        verb_like = verbs.main.tag in (Tag.BASE, Tag.THIRD, Tag.PAST) or verbs.main.stem in LIKING
        verb_like |= has_object and verbs.main.low in ("work", "works", "lives", "study", "own")
        if not verb_like or not after or (in_infinitive and verbs.main.stem not in LIKING):
            return None
        if verbs.tense != last.verbs.tense and not has_object:
            return None
    if verbs.tense == "present" and last.verbs.tense in ("future", "modal", "former") and len(verbs.words) == 1:
        return None
    return Clause("statement", last.subject, verbs, implied=True)
