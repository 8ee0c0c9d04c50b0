"""Joins a short answer to its question, as the whole sentence that the person would have said."""

import re

from robotmem.learn.grammar.clauses import clauses
from robotmem.learn.grammar.lexicon import Tag
from robotmem.learn.grammar.verbs import is_base
from robotmem.learn.grammar.wording import singular
from robotmem.learn.grammar.words import Word, Words, matched, phrase, sentences, spoken, written
from robotmem.learn.reading.lasting import content, first_phrase

LONGEST_ANSWER = 8

_YES = re.compile(
    r"(?:yes|yeah|yep|yup|yea|sure|definitely|absolutely|totally|uh-huh|i do|i am|i have|i can|i did)(?: (?:i|we) (?:do|am|have|can|did|are)| a lot| very much)?$"
)
_NO = re.compile(
    r"(?:no|nope|nah|never|not really|not at all|no way|i (?:do|am|have|can|did) not)(?: (?:i|we) (?:do|am|have|can|did|are) not| not really| never| way)?$"
)
_EVASION = re.compile(
    r"\b(?:know|idea|sure|nothing|none|nobody|whatever|dunno|guess what|secret|remember|forget|forgot|depends|telling|business|pass|skip|stop|wait|thanks?|sorry|pardon|what|why|who|you|your|maybe|not|no|mind|anything|everything|later|bye|hello|hi)\b"
)
_PLEASANTRY = re.compile(r"fine|good|great|ok|okay|alright|cool|nice|bad|wow")
_PADDING = re.compile(
    r"(?:(?:,|oh|well|ok|okay|so|like|probably|definitely|mostly|just|actually|yes|yeah|i think|i guess|i would say|(?:it|that|he|she|they) (?:is|are|was|would be|has to be)) )*(?P<answer>.+?)(?: ,)?(?: i think| i guess| probably| definitely| please| lol)?$"
)
_AUXILIARY = "am|is|are|was|were|do|does|did|have|has|can|will"
_QUESTION = re.compile(
    rf"(?:(?P<wh>what|which|who|where|when|how old|how many|how often|how long)(?: (?:kind|sort|type)s? of)?(?: (?P<noun>\S+(?: \S+)?))?? )??"
    rf"(?P<auxiliary>{_AUXILIARY}) (?P<subject>you|your(?: .+?)??|he|she|they|his \S+|her \S+|(?(wh)\S+(?: 's \S+)?|(?!)))(?: (?P<rest>.+))?$"
)
_SWAPPED = {
    "you": "I",
    "your": "my",
    "yours": "mine",
    "yourself": "myself",
    "me": "you",
    "my": "your",
    "any": "",
    "ever": "",
}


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
    if _YES.match(said) or _NO.match(said):
        return words
    found = matched(_PADDING, words)
    answer = found["answer"] if found else ()
    has_verb = any(word.tag in (Tag.AUXILIARY, Tag.MODAL) or word.low in ("i", "we", "me") for word in answer)
    if (
        not content(answer)
        or has_verb
        or len(answer) > LONGEST_ANSWER
        or _EVASION.search(spoken(answer))
        or _PLEASANTRY.fullmatch(spoken(answer))
    ):
        return None
    return answer


def as_statement(question: Words, answer: Words) -> str | None:
    """None if the question has a form that these rules cannot turn round."""
    found = matched(_QUESTION, question)
    if not found:
        return None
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
    helper = "" if auxiliary == "do" and not denial else f" {auxiliary}{denial}"
    if auxiliary == "does" and not denial and predicate:
        helper, predicate = "", [*phrase(singular(predicate[0])), *predicate[1:]]
    return " ".join(f"{_swapped(subject)}{helper} {written(predicate)}".split())


def _divided(found: dict[str, Words]) -> tuple[Words, list[Word]]:
    """Where a subject such as "your best friend" ends is told by what the auxiliary needs after it."""
    words = [*found["subject"], *found.get("rest", ())]
    end = len(found["subject"])
    if words[0].low == "your":
        if found["auxiliary"][0].stem != "be":
            end = next(
                (
                    place
                    for place in range(2, len(words))
                    if is_base(words[place]) and words[place - 1].tag is not Tag.ADJECTIVE
                ),
                len(words),
            )
        elif "wh" in found:
            end = len(words) - (words[-1].low in ("called", "named", "from"))
        else:
            end = max(2, len(words) - 1)
    return words[:end], phrase(_swapped(words[end:], as_object=True))


def _filled(wh: str, noun: Words, rest: list[Word], answer: Words, auxiliary: str) -> list[Word] | None:
    """Puts the answer where the question word came from."""
    if rest and rest[-1].low == "like" and auxiliary not in ("do", "does", "did"):
        return None
    if wh == "how old":
        return (
            [*answer, *(() if answer[-1].low == "old" else phrase("years old"))]
            if answer[0].tag is Tag.NUMBER
            else None
        )
    filler = list(answer)
    if wh == "how many":
        filler = [*answer[:1], *noun] if len(answer) == 1 else filler
    elif (
        noun and len(answer) == 1 and noun[-1].stem in ("school", "grade", "music") and answer[0].stem != noun[-1].stem
    ):
        filler += noun[-1:]
    if wh in ("when", "how often", "how long"):
        return [*rest, *filler]
    if spoken(rest) in ("do", "do for work", "do for a living") and auxiliary in ("do", "does"):
        return [*phrase("work as"), *filler] if filler[0].low in ("a", "an") else None
    stranded = bool(rest) and rest[-1].tag is Tag.PREPOSITION and len(rest) > (auxiliary in ("do", "does"))
    if stranded and filler[0].low == rest[-1].low:
        del filler[0]
    if wh == "where":
        link = (
            ""
            if stranded or filler[0].tag is Tag.PREPOSITION
            else "to"
            if spoken(rest[:2]) in ("go", "going", "go on", "move")
            else "at"
            if rest and rest[-1].stem in ("work", "school", "studi")
            else "in"
        )
        return [*rest, *phrase(link), *filler]
    if stranded or not rest:
        return [*rest, *filler]
    gap = next((place for place, word in enumerate(rest) if place and _follows_object(word)), len(rest))
    if gap > 1 and rest[gap - 1].stem == "do":
        return [*rest[: gap - (2 if rest[gap - 2].low == "to" and not is_base(filler[0]) else 1)], *filler, *rest[gap:]]
    return [*rest[:gap], *filler, *rest[gap:]]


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
