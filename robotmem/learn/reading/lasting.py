"""Whether an asserted clause tells of something that lasts, something that happened, a plan, or only of this moment."""

import re
from itertools import pairwise
from typing import Literal

from robotmem.learn import vocabulary as known
from robotmem.learn.grammar.clauses import Clause
from robotmem.learn.grammar.lexicon import Tag
from robotmem.learn.grammar.phrases import content, first_content, first_phrase, has_stem, has_tag, has_word, head_noun
from robotmem.learn.grammar.statements import Statement
from robotmem.learn.grammar.words import spoken
from robotmem.learn.reading import present
from robotmem.learn.reading.subjects import Subject
from robotmem.learn.reading.timing import When
from robotmem.learn.reading.topics import GENERAL, category_of

Span = Literal["lasting", "current", "episode", "plan"]
"""`current` is true for some days, as an errand or a worry is."""

WORDS_OF_A_CONCERN = 4

_NOW = re.compile(
    r"\b(?:right now|just now|at the moment|for now|at this (?:point|second|moment)|atm|rn|as we speak|this time"
    r"|(?:in|for) an? (?:minute|second|sec|bit|moment)|later)\b"
)
_HABITUALLY = re.compile(
    r"\b(?:always|usually|often|never|sometimes|normally|generally|rarely|constantly|every|everyday|daily|weekly"
    r"|naturally|these days|nowadays|lately|any ?more|no longer|all the time|for a living|since|\w+days|weekends"
    r"|(?:full|part).time|^i .* a lot$|for fun|on the side|in my (?:free|spare) time"
    r"|for (?:\w+ ){0,4}(?:years?|months?|ages|decades?)|(?:all my|my whole|my entire) life)\b"
)
_LONG_AGO = re.compile(
    r"\b(?:when i was (?:a |an |in |little|young|small|\d|\w+teen|three|four|five|six|seven|eight|nine|ten)"
    r"|as a (?:kid|child|teen)|years ago|growing up|in (?:college|high school|university))"
)
_MILESTONE = re.compile(
    r"(?:stopp|start|beg[au]n|took|taken)\w* (?:up|\w+ing)\b|(?:gave|given) up \w|passed away|dropped out|turned \w+$"
    r"|(?:went|gone) (?:vegan|vegetarian|to (?:\w+ ){1,2}school|to (?:\w+ ){0,2}(?:college|university|uni)$)"
    r"|learn(?:ed|t) (?:how )?to|started at"
)
# What one tells of someone one knows, and not of a city or a poet.
_OF_AN_ACQUAINTANCE = known.pattern(
    r"""(?:like|love|hate|enjoy|prefer|live|work|play|want|own|owe|stud|teach|mov|start|keep|grow|drive|speak|eat)\w*;
    go\w*; ha[sd]; went; came; gave; lent; broke; won; lost; bought; died; passed; visit\w+; coming; getting; learning;
    is (?:\d+|allergic|scared|afraid|into|from|ill|sick|pregnant|married|\w+ years|\w+ at|in year|in \w+ grade)"""
)
_UNDERSTANDING = known.pattern("i (?:do not )?get (?:how|why|what)")
_EXPERIENCE = re.compile(r"^been (?:to|an?) |\b(?:for a (?:long )?(?:while|time)|(?:twice|times|before)$)")
_PRAISE = known.pattern("better than \\w+; life$; the bomb; (?:good|nice|beautiful|lovely|wonderful|fantastic)$")
_EXPLAINED_AFTER_IT = known.stems("dream goal favorite")
_DAYS = known.TIME_NOUNS | known.stems("today tonight tomorrow")
_CALLING = known.pattern("wanted to (?:be|become) an?(?! bit| little| lot)")
_POINTING = known.forms("this that these those it them him you your yours here there")
_VAGUE = known.TRIFLES | known.stems("much many way kind sort same able try go get do make good great nice bad well")
_TELLS_OF_AN_EVENT = known.stems("see win lose give find try help talk decide tell")
_NEEDS_A_GOAL = known.stems("move switch change work study grow serve teach raise name")
_WEIGHTY = known.RELATIONS | known.MEMBERSHIPS | known.OCCUPATIONS | known.BELONGINGS
_NOTABLE = (_WEIGHTY - known.RELATIONS - {"school", "class", "home"}) | known.stems("award prize medal championship")
_OF_TALK = known.CLAUSE_TAKERS - known.stems("go read write sing learn find") | known.stems(
    "agree understand appreciate thank see"
)
_EVERYDAY_DOINGS = known.stems(
    """eat drink have sip drop spill knock bump trip slip fall sit stand wake sleep put open close shut turn press click
    leave come wash brush tie lose find see hear look call text miss forget sneeze cough yawn stub"""
)
_MATTERS_OF_TASTE = ("food", "pets", "sport", "arts", "hobbies")
_OF_THE_DAY = known.stems("life thing everything weather today day morning night time dinner lunch breakfast work")


def span_of(statement: Statement, subject: Subject, when: When) -> Span | None:
    clause, said = statement.main, spoken(statement.words)
    assert clause.verbs
    tense, progressive = clause.verbs.tense, clause.verbs.progressive
    is_past = tense == "past" or (tense == "perfect" and not progressive)
    if not is_past and _NOW.search(said) and not (progressive and clause.verb in known.LONG_RUNNING - {"move"}):
        return None
    if _UNDERSTANDING.search(said):
        return None
    if clause.verb in known.SAYING and statement.after:
        return (
            None
            if has_word(statement.after[0].subject, "it", "that") or not has_stem(clause.subject, known.CLINICIANS)
            else "lasting"
        )
    if _concerns_speaker(statement, subject) and has_content(statement, subject):
        if is_past:
            return _of_the_past(clause, subject, said, when)
        if (when in ("ahead", "today") or (when == "ongoing" and tense == "future")) and _is_scheduled(clause, when):
            return "plan"
        habitual = when == "ongoing" or bool(_HABITUALLY.search(said))
        if tense == "former" or (when != "today" and present.holds(statement, subject, habitual)):
            return "lasting"
    return "current" if not is_past and _is_on_their_mind(statement, subject) else None


def _is_on_their_mind(statement: Statement, subject: Subject) -> bool:
    """Nobody spends many words on a passing state, so "I need to find a costume for the school play" is more."""
    clause, words = statement.main, statement.words
    assert clause.verbs
    if clause.verbs.modal not in (None, "can", "will") or has_word(words, "you", "your") or clause.verb in _OF_TALK:
        return False
    if not has_word(words, "i", "my", "me", "we", "our") or (
        subject.kind == "owned" and has_stem(clause.subject, known.FLEETING_SUBJECTS)
    ):
        return False
    telling = [
        word for word in content(words) if word.low not in known.PASSING_STATES and word.stem not in known.TRIFLES
    ]
    telling = [word for word in telling if word.stem not in ("go", "want", "need", "get", "grab")]
    topical = category_of(words) not in (GENERAL, "food", "health", "home") or any(word.is_name for word in words)
    return len(telling) >= WORDS_OF_A_CONCERN - topical


def _concerns_speaker(statement: Statement, subject: Subject) -> bool:
    """General knowledge and remarks about the robot are not memories of the person."""
    clause, opening = statement.main, statement.main.subject[0]
    own = has_word(clause.rest, "me", "my", "our", "mine")
    if subject.kind == "group":
        return clause.verbs is not None and clause.verbs.tense != "modal"  # "we can do it" is about anyone
    if subject.kind == "named":
        return own or is_verdict(clause) or bool(_OF_AN_ACQUAINTANCE.match(spoken(clause.predicate)))
    if subject.kind != "other":
        return subject.kind != "listener"
    if opening.low in ("there", "everyone", "everybody", "nobody"):
        return own and has_stem(clause.predicate, {"call"} | known.RELATIONS | known.stems("family house home"))
    if opening.low in _POINTING or opening.tag is Tag.PRONOUN:
        explained = has_word(clause.rest, "to") and has_stem(clause.rest[:3], _EXPLAINED_AFTER_IT)
        return own and clause.verb == "be" and (explained or has_stem(clause.rest, known.ANNIVERSARIES))
    equated = clause.verb == "be" and any(spoken(other.subject) == "i" for other in statement.after[:1])
    occasion = clause.subject[-1].stem in known.EVENTS or opening.low == "school"
    return own or occasion or is_verdict(clause) or (equated and not has_stem(clause.subject, _OF_THE_DAY))


def is_verdict(clause: Clause) -> bool:
    """A judgement on a whole kind of thing, such as "spiders are horrible", tells a taste."""
    opening = clause.subject[0]
    of_a_kind = opening.tag is not Tag.DETERMINER or (opening.low == "the" and has_word(clause.rest, "best"))
    general = of_a_kind and not has_stem(clause.subject, _OF_THE_DAY)
    judged = clause.verb == "be" and has_word(clause.predicate[1:4], *known.VERDICTS)
    if clause.verb == "be" and category_of(clause.subject) in _MATTERS_OF_TASTE:
        judged |= bool(_PRAISE.match(spoken(clause.predicate[1:])))
    return general and judged and not has_word(clause.rest, "his", "her", "their", "your")


def has_content(statement: Statement, subject: Subject) -> bool:
    """It is about more than "it", "that" or "you"."""
    clause, rest = statement.main, [word for word in statement.main.predicate[1:] if word.tag is not Tag.PAUSE]
    assert clause.verbs
    if has_word(first_phrase(rest), "you", "your", "yours") or has_word(rest[:3], "you"):
        return False
    if rest and rest[0].low in _POINTING:
        # "This" can also bring up something new: "I met this dog", "I have this old radio".
        tells = clause.verbs.tense in ("past", "perfect") or clause.verb == "have" or subject.kind == "owned"
        introduces = tells and rest[0].low == "this" and bool(content(rest[1:3]))
        named = any(word.is_name for word in rest[1:5])
        explained = bool(statement.after) or (has_word(rest[2:4], "to") and clause.verb in ("find", "make"))
        return introduces or named or (rest[0].low == "it" and explained)
    if statement.after and not rest and has_word(statement.after[0].body, "you", "your"):
        return False
    if subject.kind == "owned" and clause.verb == "be" and has_stem(clause.rest, _DAYS):
        return True  # "my checkup is tomorrow"
    if content([*rest, *(word for other in statement.after for word in other.body)]):
        return True
    return clause.verbs.main.tag is not Tag.MODAL and clause.verb not in present.WITHIN_A_SESSION | known.LIKING | {
        "have"
    }


def _of_the_past(clause: Clause, subject: Subject, said: str, when: When) -> Span | None:
    assert clause.verbs
    head = first_content(clause.rest)
    up_to_now = clause.verbs.tense == "perfect" or has_word(clause.verbs.words, "never", "always")
    if up_to_now and (_HABITUALLY.search(said) or _EXPERIENCE.search(spoken(clause.predicate))):
        return None if clause.verb in known.OF_THE_MOMENT - {"want", "know", "see", "tri"} else "lasting"
    if clause.verb in known.OF_THE_MOMENT - _TELLS_OF_AN_EVENT:
        return "lasting" if clause.verb == "want" and (_LONG_AGO.search(said) or _CALLING.search(said)) else None
    if clause.verb == "be" and not clause.verbs.progressive:
        if head and (head.low in known.LASTING_PARTICIPLES or present.is_membership(clause) or _was_a(clause, subject)):
            return "lasting"
        if not head or head.low in known.PASSING_STATES or head.low in known.FEELINGS:
            return "episode" if head and subject.kind != "speaker" else None
    if _LONG_AGO.search(said) or _leaves_a_mark(clause, subject):
        return "lasting"
    if all(word.stem in _VAGUE for word in content([*clause.rest, *clause.subject])):
        return None
    return "lasting" if _is_biography(clause, subject, when) else "episode"


def _is_biography(clause: Clause, subject: Subject, when: When) -> bool:
    """News has a recent date. What is told with none, or from long ago, is told because it is part of a life."""
    assert clause.verbs
    if clause.verbs.progressive or has_word(clause.body, "just", "earlier"):
        return False
    if subject.kind not in ("speaker", "relation") and not has_word(clause.subject[-1:], "family"):
        return False
    if when != "undated":
        return when == "long ago"
    if any(word.is_name for word in clause.rest) or has_stem(clause.rest, _NOTABLE) or has_word(clause.words, "once"):
        return True
    outing = clause.verb == "go" and has_tag(clause.rest[:1], Tag.GERUND)
    substantial = category_of(clause.predicate) not in (GENERAL, "food", "home") or len(content(clause.words)) > 2
    return substantial and not outing and clause.verb not in _EVERYDAY_DOINGS


def _was_a(clause: Clause, subject: Subject) -> bool:
    """Having been "a dancer" stays true, unlike having been "a bit late"."""
    noun = head_noun(clause.rest)
    someone = subject.kind in ("speaker", "relation") and has_word(clause.rest[:1], "a", "an")
    return someone and noun is not None and noun.tag is Tag.NOUN and noun.stem not in known.TRIFLES


def _leaves_a_mark(clause: Clause, subject: Subject) -> bool:
    """Moving house or getting a dog changes what is true; having soup does not."""
    assert clause.verbs
    if clause.verbs.progressive or subject.kind in ("owned", "other"):
        return False
    if clause.verb in known.LIKING:
        return subject.is_speaker
    if clause.verbs.negated:
        return False
    if clause.verb in known.LIFE_CHANGES:
        return (
            clause.verb not in _NEEDS_A_GOAL or has_tag(clause.rest, Tag.PREPOSITION) or has_stem(clause.rest, _WEIGHTY)
        )
    thing = first_phrase(clause.predicate[1:])
    gains = clause.verb in known.ACQUIRING and bool(thing) and thing[0].tag is not Tag.PREPOSITION
    weighty = has_stem(thing, _WEIGHTY) or has_word(thing, "new", *known.LASTING_PARTICIPLES)
    return (gains and weighty) or bool(_MILESTONE.match(spoken(clause.predicate)))


def _is_scheduled(clause: Clause, when: When) -> bool:
    assert clause.verbs
    told = [*clause.subject, *clause.rest]
    if clause.verbs.negated or clause.verbs.modal not in (None, "will", "shall"):
        return False
    if clause.verb in known.LIKING or clause.verb in known.OF_THE_MOMENT - {"see", "give", "tri"}:
        return False
    if when == "today":
        # A word in -ing after a noun names an occasion too: "my karate grading".
        occasion = has_stem(told, known.EVENTS | known.ANNIVERSARIES) or any(
            a.tag is Tag.NOUN and b.tag is Tag.GERUND for a, b in pairwise(told)
        )
        return occasion and clause.verb in ("be", "have", "go", "get", "start")
    substance = any(word.stem not in _VAGUE | known.TIME_NOUNS for word in content(told))
    return substance or clause.verb not in present.WITHIN_A_SESSION
