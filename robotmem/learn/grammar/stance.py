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
    without_courtesy,
)
from robotmem.learn.grammar.words import Sentence, spoken
from robotmem.learn.vocabulary import CLINICIANS, IMAGINING, LIKING, MAKE_BELIEVE, SAYING, pattern

_UNREAL = pattern(
    """hypothetically; supposedly; as if; my (?:character|avatar);
    once upon a time; in another (?:life|world|universe); in an? (?:perfect|ideal) world;
    in my (?:dream|head)s?(?! (?:house|home|job|career))"""
)
_UNREAL_OPENING = pattern(
    r"""(?:maybe|perhaps|possibly)$;
    (?:in|for) (?:my|the|this|our|that) (?:\w+ )?(?:game|story|play|film|movie|book|song)"""
)
_OF_THE_LISTENER = pattern(r"(?:\w+ ){0,2}(?:do|are|about) you(?! (?:think|know|mean|say|remember|sure))(?: \w+){0,3}")
_AIM = pattern("to; of; about (?:being|becoming) an?")
_AMBITION = pattern("i (?:want|hope|plan) to (?:be an?|become)")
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
        inner = unwrapped(group)
        statement = without_courtesy(inner)
        own = _stance(statement)
        if sentence.asks and inner is group and _is_what_is_asked(group, groups):
            own = "asked"
        if link_of(group.main) == "but":
            frame = "asserted"
        if own == "asserted":
            own = "reported" if quoted else frame
        # What is imagined or quoted goes on to the end of the sentence.
        if own == "imagined" and not _only_reacts(statement):
            frame = "imagined"
        elif own in ("reported", "commanded") and _opens_quotation(statement):
            frame = "reported"
        statement.stance = own
        yield statement


def _only_reacts(statement: Statement) -> bool:
    """A bare "I wish", "I bet it is" and "I hope you are well" answer the other speaker, and open no fancy."""
    main = statement.main
    if main.mood == "fragment" or statement.before:
        return False
    if main.verb in ("bet", "hope", "doubt", "wonder") and spoken(main.subject) == "i":
        return not any(has_word(clause.subject, "i", "we", "my") for clause in statement.after)
    return (len(main.body) <= 2 or spoken(main.body) == "i can imagine") and not statement.after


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
    if main.verb in ("dream", "hope") and _AIM.match(spoken(main.rest)):
        return main.verbs is not None and main.verbs.tense == "past"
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
        return not has_word(main.rest, "fan", "lover", "person", "of", "into")
    if main.verbs and main.verbs.tense == "past" and any(word.low in ("almost", "nearly") for word in main.verbs.words):
        return True
    supposes = main.verb in ("let", "suppos", "assum") and bool(statement.after)
    return supposes or any(word.stem == "pretend" for word in main.rest)


def _is_conditional(statement: Statement) -> bool:
    """A rule that always holds, such as "I get a rash if I eat eggs", is asserted with its condition."""
    every = (*statement.before, statement.main, *statement.after)
    if not any(word.low in CONDITIONS for word in statement.words):
        return False
    main = statement.main
    if (
        main.verb in LIKING
        or _AMBITION.match(spoken(main.body))
        or (main.verbs and has_word(main.verbs.words, "usually", "always", "often", "normally"))
    ):
        return has_word(main.lead, *CONDITIONS) or not all(c.verbs and c.verbs.tense == "present" for c in every)
    general = all(c.verbs and c.verbs.tense == "present" and not c.verbs.progressive for c in every)
    return not general or (main.verb == "be" and bool(statement.before)) or has_word(main.lead, *CONDITIONS)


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
        runs_on = spoken(group.main.subject) == "i" and not link_of(group.main)
        if runs_on and len(groups) > 1 and _OF_THE_LISTENER.fullmatch(spoken(groups[-2].words)):
            return False
        return group.words[-1].low not in ("you", "yourself", "yours") or len(group.main.rest) < 2
    tag = groups[-1]
    return tag.main.mood == "question" and tag.words[-1].low == "i" and len(tag.main.body) <= 3
