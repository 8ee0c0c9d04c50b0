"""Groups clauses into statements, and tells which of them the speaker really asserts."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import Literal

from robotmem.learn.grammar.clauses import Clause, clauses
from robotmem.learn.grammar.lexicon import Tag
from robotmem.learn.grammar.words import Sentence, Word, spoken
from robotmem.learn.vocabulary import BELIEVING, CLAUSE_TAKERS, CLINICIANS, IMAGINING, MAKE_BELIEVE, SAYING

Stance = Literal["asserted", "asked", "commanded", "imagined", "reported", "fragment"]

_CONDITIONS = frozenset({"if", "unless", "whether"})
_CAUSES = frozenset({"because", "since", "although", "though"})
_SUBORDINATORS = _CONDITIONS | _CAUSES | {"when", "whenever", "while", "until", "till", "before", "after", "that"}
_UNREAL = re.compile(
    r"\b(?:maybe|perhaps|possibly|hypothetically|supposedly|yeah right|as if|my (?:character|avatar)|once upon a time|in another (?:life|world|universe)"
    r"|in an? (?:perfect|ideal) world|in (?:my|the|this|our|that) (?:\w+ )?(?:dream|game|story|play|film|movie|book|song|head)s?)\b"
)
_ATTRIBUTED = re.compile(
    r"\baccording to\b|\b(?:is|was) (?:what|how) (?:\w+ ){1,4}(?:said|says?|sings|goes)\b"
    r"|\b(?:is|was) (?:a|the|my favou?rite) (?:line|quote|lyric)\b|^as (?:\w+ ){1,3}(?:said|says?)\b"
)
_TELLS_NEWS = re.compile(r"did (?:you know|i (?:ever )?(?:tell you|mention))|have i (?:ever )?(?:told you|mentioned)")
_ANNOUNCES = re.compile(
    r"(?:the|my) (?:\w+ )?(?:thing|truth|secret|news|problem|fact) is|(?:that|it) is(?: just)?"
    r"|i (?:would|must|have to|will) (?:have to )?(?:say|admit)|i (?:said|told you)|i am (?:afraid|\w* ?sure|glad)"
)
_ASKS_TO_REMEMBER = re.compile(
    r"(?:(?:can|could|will|would) you |i (?:want|need|would like) you to )?(?:please |always )?"
    r"(?:remember|do not forget|never forget|note|make a note|(?:keep|bear) in mind)(?: this)?"
)


@dataclass(repr=False)
class Statement:
    """A main clause with those that depend on it."""

    main: Clause
    before: list[Clause] = field(default_factory=list)
    after: list[Clause] = field(default_factory=list)
    stance: Stance = "asserted"
    hedged: bool = False
    """Said with "I think" or the like."""
    to_keep: bool = False
    """Said with "remember that"."""

    @property
    def words(self) -> list[Word]:
        return [word for clause in (*self.before, self.main, *self.after) for word in clause.words]

    @property
    def causes(self) -> list["Statement"]:
        """A clause after "because" is asserted in its own right."""
        found = [clause for clause in (*self.before, *self.after) if _link(clause) in _CAUSES]
        return [Statement(replace(clause, lead=())) for clause in found if clause.mood == "statement"]


def statements(sentence: Sentence) -> Iterator[Statement]:
    groups = list(_grouped(clauses(sentence), sentence.punctuated))
    quoted = _is_attributed(sentence, groups)
    frame: Stance = "asserted"
    for group in groups:
        statement = _unwrapped(group)
        own = _stance(statement)
        if sentence.asks and statement is group and _is_what_is_asked(group, groups):
            own = "asked"
        if own == "asserted" and (
            quoted or frame == "imagined" or (frame == "reported" and _link(group.main) != "but")
        ):
            own = "reported" if quoted else frame
        if own == "imagined" or (own in ("reported", "commanded") and _opens_quotation(statement)):
            frame = "imagined" if own == "imagined" else "reported"
        if frame == "imagined" and _link(group.main) == "but" and _stance(statement) == "asserted":
            own = frame = "asserted"
        statement.stance = own
        yield statement


def _link(clause: Clause) -> str:
    links = [word.low for word in clause.lead if word.tag in (Tag.CONJUNCTION, Tag.WH) or word.low == "that"]
    if clause.lead and clause.lead[-1].tag not in (Tag.CONJUNCTION, Tag.WH, Tag.DETERMINER, Tag.ADVERB):
        links = [link for link in links if link not in ("after", "before", "since", "until")]  # "after school I swim"
    return links[-1] if links else ""


def _grouped(found: list[Clause], punctuated: bool) -> Iterator[Statement]:
    current: Statement | None = None
    waiting: list[Clause] = []
    for place, clause in enumerate(found):
        link, previous = _link(clause), found[place - 1] if place else None
        subordinate = clause.mood == "statement" and (link in _SUBORDINATORS or _has(clause, Tag.WH))
        opens = current is None or current.main.mood == "fragment" or _has_lead(clause, "and", "but", "so")
        if (subordinate and (opens or waiting) and place + 1 < len(found)) or (waiting and link == "and"):
            waiting.append(clause)
        elif current and previous and not waiting and (subordinate or _depends(clause, previous, punctuated)):
            current.after.append(clause)
        else:
            if current:
                yield current
            current, waiting = Statement(clause, before=waiting), []
    if current:
        yield current
    if waiting:
        yield Statement(waiting[-1], before=waiting[:-1])


def _has(clause: Clause, tag: Tag) -> bool:
    return any(word.tag is tag for word in clause.lead)


def _has_lead(clause: Clause, *words: str) -> bool:
    return any(word.low in words for word in clause.lead)


def _depends(clause: Clause, previous: Clause, punctuated: bool) -> bool:
    """Whether a clause with no conjunction is the object of the one before, or describes its last noun."""
    if clause.mood != "statement" or _link(clause) or not previous.body:
        return False
    last = previous.body[-1]
    if previous.takes_clause or (previous.mood != "statement" and last.stem in CLAUSE_TAKERS):
        return True
    if _TELLS_NEWS.fullmatch(spoken(previous.body)) or _ASKS_TO_REMEMBER.fullmatch(spoken(previous.body)):
        return True
    if clause.lead or previous.mood == "fragment":
        return False
    if last.tag is Tag.PREPOSITION or (previous.mood == "question" and last.low in ("me", "you") and punctuated):
        return last.low not in ("up", "out", "off", "down", "over", "around")
    definite = any(word.low in ("the", "everything", "something", "anything", "all") for word in previous.rest[-3:])
    lacks_object = (
        not clause.rest or clause.rest[0].low in ("me", "is", "was") or clause.rest[-1].tag is Tag.PREPOSITION
    )
    return last.tag in (Tag.NOUN, Tag.PLURAL, Tag.PRONOUN) and definite and (punctuated or lacks_object)


def _unwrapped(statement: Statement) -> Statement:
    """Looks through "I think", "remember that" and "did you know" to what they introduce."""
    main = statement.main
    if not statement.after or _link(statement.after[0]) not in ("", "that", "why", "because", "how"):
        return statement
    opening = spoken(main.body)
    to_keep = bool(_ASKS_TO_REMEMBER.fullmatch(opening))
    own_view = spoken(main.subject) == "i" and main.verbs is not None and not main.verbs.negated
    believes = own_view and main.verb in BELIEVING and not re.search("thought|would|might|used", opening)
    if not (to_keep or believes or _ANNOUNCES.fullmatch(opening) or _TELLS_NEWS.fullmatch(opening)):
        return statement
    inner = statement.after[0]
    lead = [*main.lead, *(word for word in inner.lead if word.low not in ("that", "why", "because", "how"))]
    if main.verb in ("mean", "say"):
        lead = [*lead, *main.body[-1:]]
    hedged = statement.hedged or main.verb in ("think", "guess", "suppos", "reckon", "believ")
    return _unwrapped(
        Statement(replace(inner, lead=lead), statement.before, statement.after[1:], hedged=hedged, to_keep=to_keep)
    )


def _stance(statement: Statement) -> Stance:
    main = statement.main
    said = spoken(statement.words)
    if main.mood == "question":
        return "imagined" if " if " in f" {said} " else "asked"
    if _imagines(statement) or _UNREAL.search(said) or _is_conditional(statement):
        return "imagined"
    if main.mood != "statement":
        return "commanded" if main.mood == "command" else "fragment"
    if _opens_quotation(statement) and not any(word.stem in CLINICIANS for word in main.subject):
        return "reported"
    return "asserted"


def _imagines(statement: Statement) -> bool:
    main = statement.main
    if main.verb in IMAGINING:
        return (
            main.verb not in ("dream", "hope")
            or bool(statement.after)
            or spoken(main.rest[:1]) in ("so", "not", "about")
        )
    if (
        main.verb == "be"
        and spoken(main.subject) in ("i", "we")
        and any(word.stem in MAKE_BELIEVE for word in main.rest[:3])
    ):
        return not any(word.low in ("fan", "lover", "person", "of", "into") for word in main.rest)
    if main.verbs and main.verbs.tense == "past" and any(word.low in ("almost", "nearly") for word in main.verbs.words):
        return True
    supposes = main.verb in ("let", "suppos", "assum") and bool(statement.after)
    return supposes or any(word.stem == "pretend" for word in main.rest)


def _is_conditional(statement: Statement) -> bool:
    """A rule that always holds, such as "I get a rash if I eat eggs", is asserted with its condition."""
    every = (*statement.before, statement.main, *statement.after)
    if not any(word.low in _CONDITIONS for word in statement.words):
        return False
    general = all(c.verbs and c.verbs.tense == "present" and not c.verbs.progressive for c in every)
    return not general or len(every) == 1 or statement.main.verb == "be"


def _opens_quotation(statement: Statement) -> bool:
    main = statement.main
    quotes = any(word.tag is Tag.QUOTE and " " in word.low for word in main.rest)
    introduces = bool(statement.after) and main.takes_clause and _link(statement.after[0]) in ("", "that")
    if main.mood == "command":
        return introduces
    return (main.verb in SAYING and (quotes or introduces)) or (
        introduces and spoken(main.rest) == "like" and main.verb == "be"
    )


def _is_attributed(sentence: Sentence, groups: list[Statement]) -> bool:
    """The source is named after the words, as in "I am the greatest, he said"."""
    last = groups[-1].main
    trails = len(groups) > 1 and last.verb in SAYING and not last.rest and not groups[-1].after and not _link(last)
    inverted = any(
        a.tag is Tag.PAUSE and b.low in ("said", "says")
        for a, b in zip(sentence.words, sentence.words[1:], strict=False)
    )
    return trails or inverted or bool(_ATTRIBUTED.search(spoken(sentence.words)))


def _is_what_is_asked(group: Statement, groups: list[Statement]) -> bool:
    """In "I like jazz, do you?" the question mark belongs to the last part alone."""
    if group is groups[-1]:
        return group.words[-1].low not in ("you", "yourself", "yours") or len(group.main.rest) < 2
    tag = groups[-1]
    return tag.main.mood == "question" and tag.words[-1].low == "i" and len(tag.main.body) <= 3
