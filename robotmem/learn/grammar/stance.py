"""Which statements the speaker really asserts, and which they only ask, command, imagine or report."""

from collections.abc import Iterator
from itertools import pairwise

from robotmem.learn.grammar.lexicon import Tag
from robotmem.learn.grammar.phrases import has_word
from robotmem.learn.grammar.splitting import clauses
from robotmem.learn.grammar.statements import (
    CONDITIONS,
    Stance,
    Statement,
    ends_by_quoting,
    grouped,
    link_of,
    unwrapped,
)
from robotmem.learn.grammar.words import Sentence, spoken
from robotmem.learn.vocabulary import CLINICIANS, IMAGINING, MAKE_BELIEVE, SAYING, pattern

_UNREAL = pattern(
    """hypothetically; supposedly; as if; my (?:character|avatar);
    once upon a time; in another (?:life|world|universe); in an? (?:perfect|ideal) world; in my (?:dream|head)s?"""
)
_UNREAL_OPENING = pattern(
    r"""(?:maybe|perhaps|possibly)$;
    (?:in|for) (?:my|the|this|our|that) (?:\w+ )?(?:game|story|play|film|movie|book|song)"""
)
_SARCASM = pattern("yeah right; oh (?:sure|great|yeah) i just love")
_ATTRIBUTED = pattern(
    r"""according to; (?:is|was) (?:what|how) (?:\w+ ){1,4}(?:said|says?|sings|goes); ^as (?:\w+ ){1,3}(?:said|says?);
    (?:is|was) (?:a|the|my favou?rite) (?:line|quote|lyric)"""
)


def statements(sentence: Sentence) -> Iterator[Statement]:
    groups = list(grouped(clauses(sentence)))
    quoted = _is_attributed(sentence, groups)
    frame: Stance = "imagined" if _SARCASM.match(spoken(sentence.words)) else "asserted"
    for group in groups:
        statement = unwrapped(group)
        own = _stance(statement)
        if sentence.asks and statement is group and _is_what_is_asked(group, groups):
            own = "asked"
        if link_of(group.main) == "but":
            frame = "asserted"
        if own == "asserted":
            own = "reported" if quoted else frame
        # What is imagined or quoted goes on to the end of the sentence, but a bare "I wish" opens nothing.
        if own == "imagined" and (
            len(statement.main.body) > 2 or statement.main.mood == "fragment" or statement.before or statement.after
        ):
            frame = "imagined"
        elif own in ("reported", "commanded") and _opens_quotation(statement):
            frame = "reported"
        statement.stance = own
        yield statement


def _stance(statement: Statement) -> Stance:
    main = statement.main
    said = spoken(statement.words)
    if main.mood == "question":
        return "imagined" if " if " in f" {said} " else "asked"
    opening = " ".join(word.low for word in main.lead)
    doubted = main.verbs is not None and has_word(main.verbs.words, "maybe", "perhaps", "possibly")
    if (
        doubted
        or _imagines(statement)
        or _UNREAL.search(said)
        or _UNREAL_OPENING.search(opening)
        or _is_conditional(statement)
    ):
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
    if not any(word.low in CONDITIONS for word in statement.words):
        return False
    general = all(c.verbs and c.verbs.tense == "present" and not c.verbs.progressive for c in every)
    return (
        not general
        or (statement.main.verb == "be" and bool(statement.before))
        or has_word(statement.main.lead, *CONDITIONS)
    )


def _opens_quotation(statement: Statement) -> bool:
    main = statement.main
    quotes = any(word.tag is Tag.QUOTE and " " in word.low for word in main.rest)
    introduces = bool(statement.after) and main.takes_clause and link_of(statement.after[0]) in ("", "that")
    if statement.after and ends_by_quoting(main):
        return True
    if main.mood == "command":
        return introduces
    return (main.verb in SAYING and (quotes or introduces)) or (
        introduces and spoken(main.rest) == "like" and main.verb == "be"
    )


def _is_attributed(sentence: Sentence, groups: list[Statement]) -> bool:
    """The source is named after the words, as in "I am the greatest, he said"."""
    last = groups[-1].main
    trails = len(groups) > 1 and last.verb in SAYING and not last.rest and not groups[-1].after and not link_of(last)
    inverted = any(a.tag is Tag.PAUSE and b.low in ("said", "says") for a, b in pairwise(sentence.words))
    return trails or inverted or bool(_ATTRIBUTED.search(spoken(sentence.words)))


def _is_what_is_asked(group: Statement, groups: list[Statement]) -> bool:
    """In "I like jazz, do you?" the question mark belongs to the last part alone."""
    if group is groups[-1]:
        return group.words[-1].low not in ("you", "yourself", "yours") or len(group.main.rest) < 2
    tag = groups[-1]
    return tag.main.mood == "question" and tag.words[-1].low == "i" and len(tag.main.body) <= 3
