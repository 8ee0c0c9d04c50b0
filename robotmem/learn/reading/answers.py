"""Joins a short answer to its question, as the whole sentence that the person would have said."""

import re

from robotmem.learn.grammar.lexicon import Tag
from robotmem.learn.grammar.phrases import content, first_phrase, has_stem, has_tag, has_word
from robotmem.learn.grammar.splitting import clauses
from robotmem.learn.grammar.verbs import is_base
from robotmem.learn.grammar.wording import singular
from robotmem.learn.grammar.words import Word, Words, matched, phrase, sentences, spoken, written
from robotmem.learn.vocabulary import either, pattern

LONGEST_ANSWER = 8

_I_DO = "(?:i|we) (?:do|am|have|can|did|are)"
_YES = re.compile(rf"(?:yes|yeah|yep|yup|yea|sure|definitely|absolutely|totally|{_I_DO})(?: {_I_DO}| a lot)?$")
_NO = re.compile(rf"(?:no|nope|nah|never|not really|not at all|{_I_DO} not)(?: {_I_DO} not| not really| never| way)?$")
_EVASION = pattern(
    """know; idea; sure; nothing; none; nobody; whatever; secret; remember; forget; forgot; depends; telling; business;
    pass; skip; stop; wait; thanks?; sorry; pardon; what; why; who; you; your; maybe; not; no; mind; anything; guess;
    everything; later; bye; hello; hi; think; ^(?:fine|good|great|alright|cool|nice|bad)$"""
)
_HEDGE = either(
    """,; oh; well; ok; okay; so; like; probably; definitely; mostly; just; actually; yes; yeah; i think; i guess;
    i would say; please; lol; (?:it|that|he|she|they) (?:is|are|was|would be|has to be)"""
)
_PADDED = re.compile(rf"(?:{_HEDGE} )*(?P<answer>.+?)(?: {_HEDGE})*$")
_WH = r"(?P<wh>what|which|who|where|when|how old|how many|how often|how long)(?: (?:kind|sort|type)s? of)?"
_SUBJECT = r"you|your|he|she|they|his \S+|her \S+|(?(wh)\S+(?: 's \S+)?|(?!))"
_QUESTION = re.compile(
    rf"(?:{_WH}(?: (?P<noun>\S+(?: \S+)?))?? )??(?P<auxiliary>am|is|are|was|were|do|does|did|have|has|can|will) "
    rf"(?P<subject>{_SUBJECT})(?: (?P<rest>.+))?$"
)
_VERDICT = re.compile(r"(?:\w+ )?i (?:really )?(?P<verb>love|like|hate) (?:it|them)$")
_LIKING = re.compile(r"do you (?:like|enjoy|love) (?P<what>.+)")
_ELLIPTICAL = re.compile(r"(?:(?:tell me|remind me of|what about|and) your |(?=favou?rite))(?P<what>.+)")
_SWAPPED = {"you": "I", "your": "my", "yours": "mine", "yourself": "myself", "me": "you", "my": "your"}


def question_in(text: str) -> Words | None:
    """The question that a turn ends with."""
    last = [*sentences(text)][-1:]
    found = clauses(last[0]) if last else []
    start = next((place for place, clause in enumerate(found) if clause.mood == "question"), None)
    if start is None:
        return last[0].words if last and (last[0].asks or spoken(last[0].words).startswith("tell me")) else None
    words = [word for clause in found[start:] for word in clause.words][len(found[start].lead) :]
    if len(words) > 2 and words[-2].tag is Tag.PAUSE and words[-1].tag is Tag.NOUN:
        del words[-2:]  # the person's name
    return [word for word in words if word.tag is not Tag.PAUSE]


def short_answer(words: Words) -> Words | None:
    """The words that answer, if these are a yes, a no or a phrase, and not a sentence or an evasion."""
    said = spoken(words)
    if _YES.match(said) or _NO.match(said) or _VERDICT.match(said):
        return words
    answer = (matched(_PADDED, words) or {}).get("answer", ())
    is_clause = has_tag(answer, Tag.AUXILIARY, Tag.MODAL) or has_word(answer, "i", "we", "me")
    is_phrase = content(answer) and not is_clause and len(answer) <= LONGEST_ANSWER
    return answer if is_phrase and not _EVASION.search(spoken(answer)) else None


def as_statement(question: Words, answer: Words) -> str | None:
    """Empty if the answer does not fit the question; None if these rules cannot turn the question round."""
    if (verdict := _VERDICT.match(spoken(answer))) and (liked := matched(_LIKING, question)):
        return f"I {verdict['verb']} {_swapped(liked['what'], as_object=True)}"
    if verdict:
        return ""
    if elliptical := matched(_ELLIPTICAL, question):
        question = [*phrase("what is your"), *elliptical["what"]]
    if not (found := matched(_QUESTION, question)):
        personal = has_word(question, "you", "your") or has_word(question[:1], "any", "got")
        return None if personal and not has_word(question, "would", "could", "should", "if", "guess", "why") else ""
    subject, rest = _divided(found)
    auxiliary = found["auxiliary"][0].low
    if spoken(subject) == "you":
        auxiliary = {"are": "am", "were": "was"}.get(auxiliary, auxiliary)
    said, asks_which = spoken(answer), "wh" in found
    polar = bool(_YES.match(said) or _NO.match(said))
    if asks_which:
        predicate = None if polar else _filled(spoken(found["wh"]), found.get("noun", ()), rest, answer, auxiliary)
    else:
        predicate = _confirmed(rest, answer, polar)
    if predicate is None:
        return ""
    denial = " not" if _NO.match(said) else ""
    if auxiliary == "did" and has_word(predicate[:1], "have") and not denial:
        auxiliary, predicate = "had", predicate[1:]
    helper = "" if auxiliary == "do" and not denial else f" {auxiliary}{denial}"
    if auxiliary == "does" and not denial and predicate:
        helper, predicate = "", [*phrase(singular(predicate[0])), *predicate[1:]]
    return " ".join(f"{_swapped(subject)}{helper} {written(predicate)}".split())


def _divided(found: dict[str, Words]) -> tuple[Words, list[Word]]:
    """Where a subject such as "your best friend" ends is told by what the auxiliary needs after it."""
    words = [*found["subject"], *found.get("rest", ())]
    end = len(found["subject"])
    if words[0].low == "your" and found["auxiliary"][0].stem != "be":
        verbs = (
            place
            for place in range(2, len(words))
            if is_base(words[place]) and words[place - 1].tag is not Tag.ADJECTIVE
        )
        end = next(verbs, len(words))
    elif words[0].low == "your":
        end = len(words) - has_word(words[-1:], "called", "named", "from") if "wh" in found else max(2, len(words) - 1)
    return words[:end], phrase(
        _swapped([word for word in words[end:] if word.low not in ("any", "ever", "still")], as_object=True)
    )


def _filled(wh: str, noun: Words, rest: list[Word], answer: Words, auxiliary: str) -> list[Word] | None:
    """Puts the answer where the question word came from."""
    has_main_verb, filler = auxiliary in ("do", "does", "did"), list(answer)
    if wh == "how old":
        return (
            [*answer, *phrase("" if answer[-1].low == "old" else "years old")] if answer[0].tag is Tag.NUMBER else None
        )
    if has_word(rest[-1:], "like") and not has_main_verb:  # "What is it like?"
        return None
    if (
        noun
        and len(answer) == 1
        and (wh == "how many" or noun[-1].stem in {"school", "grade", "music"} - {answer[0].stem})
    ):
        filler += noun
    if spoken(rest) in ("do", "do for work", "do for a living") and auxiliary != "did":
        return [*phrase("work as"), *filler] if has_word(filler[:1], "a", "an") else None
    if has_tag(rest[has_main_verb:][-1:], Tag.PREPOSITION):  # "Who do you live with?"
        return [*rest, *filler[filler[0].low == rest[-1].low :]]
    if wh == "where" and filler[0].tag is not Tag.PREPOSITION:
        return [*rest, *phrase(_place_preposition(rest)), *filler]
    if wh not in ("what", "which", "who", "how many"):
        return [*rest, *filler]
    gap = next((place for place, word in enumerate(rest) if place and _follows_object(word)), len(rest))
    before = rest[:gap]
    if gap > 1 and before[-1].stem == "do":  # "What do you like to do?"
        before = before[: -2 if before[-2].low == "to" and not is_base(filler[0]) else -1]
    return [*before, *filler, *rest[gap:]]


def _place_preposition(rest: Words) -> str:
    if has_stem(rest[-1:], {"work", "school", "studi"}):
        return "at"
    return "to" if has_stem(rest[:1], {"go", "move"}) else "in"


def _follows_object(word: Word) -> bool:
    opens = word.tag in (Tag.PREPOSITION, Tag.CONJUNCTION, Tag.WH, Tag.DETERMINER, Tag.ADVERB)
    return (opens and word.low != "to") or word.low in ("best", "most")


def _confirmed(rest: list[Word], answer: Words, polar: bool) -> list[Word] | None:
    lows = [word.low for word in rest]
    if "or" in lows:
        chosen = not polar and {word.stem for word in content(answer)} <= {word.stem for word in rest}
        return [*rest[: max(1, lows.index("or") - len(content(answer)))], *answer] if chosen else None
    if polar:
        return rest
    # "Do you have any pets?" "A gecko."
    names_one = lows[:1] in (["have"], ["got"], ["play"]) and (
        answer[0].tag in (Tag.DETERMINER, Tag.NUMBER) or lows[0] == "play"
    )
    if names_one and len(answer) == 1 and answer[0].tag is Tag.NUMBER:
        return [rest[0], *answer, *first_phrase(rest[1:])]
    return [rest[0], *answer] if names_one else None


def _swapped(words: Words, as_object: bool = False) -> str:
    texts = [_SWAPPED.get(word.low, word.text) for word in words]
    for place, text in enumerate(texts):
        if as_object and text == "I" and (place + 1 == len(texts) or words[place - 1].tag is not Tag.WH):
            texts[place] = "me"
        elif text == "are" and texts[place - 1] == "I":
            texts[place] = "am"
    return " ".join(texts)
