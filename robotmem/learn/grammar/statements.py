"""Groups clauses into statements: a main clause with those that depend on it."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import Literal

from robotmem.learn.grammar.clauses import Clause
from robotmem.learn.grammar.lexicon import Tag
from robotmem.learn.grammar.phrases import has_stem, has_tag, has_word
from robotmem.learn.grammar.words import Word, spoken
from robotmem.learn.vocabulary import BELIEVING, CLAUSE_TAKERS, SAYING, pattern

Stance = Literal["asserted", "asked", "commanded", "imagined", "reported", "fragment"]

CONDITIONS = frozenset({"if", "unless", "whether"})
_CAUSES = frozenset({"because", "since", "although", "though"})
_FACTIVE = frozenset("glad happy lucky sad sorry proud great good cool nice helps love hate forgot".split())
_SUBORDINATORS = CONDITIONS | _CAUSES | {"when", "whenever", "while", "until", "till", "before", "after", "that"}
_QUOTING = pattern(
    """sa(?:y|ys|id|ying)(?: quote)?$; (?:singing|shouting)$; (?:that|which|it) goes(?: like)?$;
    (?:starts|begins|ends) with$; the (?:words|line|sentence)$"""
)
_TELLS_NEWS = pattern(
    """did (?:you know|i (?:ever )?(?:tell you|mention)); have i (?:ever )?(?:told you|mentioned); can you believe;
    do not worry; trust me; have to (?:say|admit)"""
)
_COURTESY = pattern(
    r"""you (?:ever |must |really |would )?(?:need|know|ask|care|(?:want|like) \w+);
    you (?:are|were) (?:wondering|interested); i (?:can|could)$;
    (?:that|it) (?:helps|counts|matters|makes sense); i (?:had|have) to (?:pick|choose); i am (?:being )?honest"""
)
_REACTS = re.compile(r"i (?:wish|bet|wonder|can (?:only )?imagine)")
_ANNOUNCES = re.compile(
    r"(?:the|my) (?:\w+ )?(?:thing|truth|secret|news|problem|fact) is|(?:that|it) is(?: just)?"
    r"|i (?:would|must|have to|will) (?:have to )?(?:say|admit)|i (?:said|told you)|i am (?:afraid|\w* ?sure|glad)"
)
_ASKS_TO_REMEMBER = re.compile(
    r"(?:(?:can|could|will|would) you |i (?:want|need|would like) you to )?(?:please |always )?"
    r"(?:remember|do not forget|never forget|note|make a note|(?:keep|bear) in mind)(?: this)?"
)


@dataclass(repr=False, eq=False)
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
        """A clause after "because" or "I'm glad that" is asserted in its own right."""
        found = [clause for clause in (*self.before, *self.after) if link_of(clause) in _CAUSES]
        if self.after and link_of(self.after[0]) in ("", "that") and has_word(self.main.body[-2:], *_FACTIVE):
            found.append(self.after[0])
        return [Statement(replace(clause, lead=())) for clause in found if clause.mood == "statement"]


def link_of(clause: Clause) -> str:
    links = [word.low for word in clause.lead if word.tag in (Tag.CONJUNCTION, Tag.WH) or word.low == "that"]
    if clause.lead and clause.lead[-1].tag not in (Tag.CONJUNCTION, Tag.WH, Tag.DETERMINER, Tag.ADVERB):
        links = [link for link in links if link not in ("after", "before", "since", "until")]  # "after school I swim"
    return links[-1] if links else ""


def grouped(found: list[Clause]) -> Iterator[Statement]:
    current: Statement | None = None
    waiting: list[Clause] = []
    for place, clause in enumerate(found):
        link, previous = link_of(clause), found[place - 1] if place else None
        subordinate = clause.mood == "statement" and (link in _SUBORDINATORS or has_tag(clause.lead, Tag.WH))
        opens = current is None or current.main.mood == "fragment" or has_word(clause.lead, "and", "but", "so")
        if (subordinate and (opens or waiting) and place + 1 < len(found)) or (waiting and link == "and"):
            waiting.append(clause)
        elif current and previous and not waiting and (subordinate or _depends(clause, previous)):
            current.after.append(clause)
        else:
            if current:
                yield current
            current, waiting = Statement(clause, before=waiting), []
    if current:
        yield current
    if waiting:
        yield Statement(waiting[-1], before=waiting[:-1])


def _depends(clause: Clause, previous: Clause) -> bool:
    """Whether a clause with no conjunction is the object of the one before, or describes its last noun."""
    if clause.mood != "statement" or link_of(clause) or not previous.body:
        return False
    last = previous.body[-1]
    paused = has_tag(clause.lead, Tag.PAUSE, Tag.INTERJECTION)
    if spoken(previous.body) == "i do not know" and not has_word(clause.lead, "that"):
        return False
    if paused and _REACTS.fullmatch(spoken(previous.body)):
        return False
    if previous.takes_clause and (not paused or previous.verb in SAYING | BELIEVING or previous.mood == "command"):
        return True
    if ends_by_quoting(previous) or (previous.mood != "statement" and last.stem in CLAUSE_TAKERS and not paused):
        return True
    if _TELLS_NEWS.fullmatch(spoken(previous.body)) or _ASKS_TO_REMEMBER.fullmatch(spoken(previous.body)):
        return True
    if clause.lead or previous.mood == "fragment":
        return False
    if last.tag is Tag.PREPOSITION or (previous.mood == "question" and has_stem(previous.body[-2:], {"tell"})):
        return last.low not in ("up", "out", "off", "down", "over", "around")
    definite = any(
        word.low in ("the", "this", "everything", "something", "anything", "all") for word in previous.rest[-3:]
    )
    lacks_object = (
        not clause.rest or clause.rest[0].low in ("me", "is", "was") or clause.rest[-1].tag is Tag.PREPOSITION
    )
    return last.tag in (Tag.NOUN, Tag.PLURAL, Tag.PRONOUN) and definite and lacks_object


def ends_by_quoting(clause: Clause) -> bool:
    return bool(clause.rest) and bool(_QUOTING.search(spoken(clause.body)))


def without_courtesy(statement: Statement) -> Statement:
    """Drops a condition that nothing depends on: "I'm a vet, if you ever need one"."""
    verbs = statement.main.verbs
    if not verbs or verbs.tense != "present":
        return statement
    before, after = (
        [clause for clause in side if link_of(clause) != "if" or not _COURTESY.match(spoken(clause.body))]
        for side in (statement.before, statement.after)
    )
    return replace(statement, before=before, after=after)


def unwrapped(statement: Statement) -> Statement:
    """Looks through "I think", "remember that" and "did you know" to what they introduce."""
    main = statement.main
    if not statement.after or link_of(statement.after[0]) not in ("", "that", "why", "because", "how"):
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
    return unwrapped(
        Statement(replace(inner, lead=lead), statement.before, statement.after[1:], hedged=hedged, to_keep=to_keep)
    )
