"""Whether an asserted clause tells of something that lasts, something that happened, a plan, or only of this moment."""

import re
from typing import Literal

from robotmem.learn import vocabulary as known
from robotmem.learn.grammar.clauses import Clause
from robotmem.learn.grammar.lexicon import Tag
from robotmem.learn.grammar.statements import Statement
from robotmem.learn.grammar.words import Word, Words, spoken
from robotmem.learn.reading.subjects import Subject
from robotmem.text.terms import STOP_WORDS

Span = Literal["lasting", "episode", "plan"]
When = Literal["undated", "before", "today", "ahead", "ongoing"]
"""Where the time that the clause names lies. `ongoing` began by today and ends later."""

_NOW = re.compile(
    r"\b(?:right now|just now|at the moment|for now|at this (?:point|second|moment)|atm|rn|as we speak|this time"
    r"|in an? (?:minute|second|sec|bit|moment)|for an? (?:minute|second|sec|bit|moment)|later|all day)\b"
)
_HABITUALLY = re.compile(
    r"\b(?:always|usually|often|never|sometimes|normally|generally|rarely|constantly|every|everyday|daily|weekly|naturally"
    r"|these days|nowadays|lately|any ?more|no longer|all the time|for a living|since|\w+days|weekends|full.time|part.time"
    r"|for (?:\w+ ){0,4}(?:years?|months?|ages|decades?)|(?:all my|my whole|my entire) life)\b"
)
_LONG_AGO = re.compile(
    r"\bwhen i was (?:a |an |in |little|young|small|\d|[a-z]+teen|three|four|five|six|seven|eight|nine|ten)|\bas a (?:kid|child|teen)|\byears ago|\bgrowing up|\bin (?:college|high school|university)"
)
_AMBITION = re.compile(
    r"\bto (?:\w+ly )?(?:be|become) an? |\bto (?:become|learn|study|travel|visit|get into|go to (?:college|university)|move|live|own|open|start|work as|marry|retire|adopt|save|lose weight|quit|write a)\b"
    r"|\b(?:some ?day|one day|grow up|am older|in the future|for (?:my birthday|christmas))\b"
)
_POINTING = frozenset("this that these those it them him you your yours here there".split())
_EMPTY = known.TRIFLES | known.stems(
    "much many way kind sort same today tonight able try go get do make good great nice bad well"
)
_ERRANDS = known.stems(
    "go get leave run take make come head grab be do finish hang log sign say ask tell use find pee poo"
)
_WITHIN_A_SESSION = (
    known.OF_THE_MOMENT
    | _ERRANDS
    | known.stems("sleep breathe stop move reach open focus concentrate answer stay start show keep turn")
)
_WANTING = known.stems("want hope plan dream aim intend aspire")


def span_of(statement: Statement, subject: Subject, when: When) -> Span | None:
    clause = statement.main
    assert clause.verbs
    if not _concerns_speaker(clause, subject) or not _has_content(statement, subject):
        return None
    tense, said = clause.verbs.tense, spoken(statement.words)
    if tense == "former":
        return "lasting"
    if tense == "past" or (tense == "perfect" and not clause.verbs.progressive):
        return _of_the_past(clause, subject, said)
    if _is_ambition(clause, said):
        return "lasting"
    if _NOW.search(said) and not (clause.verbs.progressive and clause.verb in known.LONG_RUNNING - {"move"}):
        return None
    if when in ("ahead", "today") or (when == "ongoing" and tense == "future"):
        if _is_scheduled(clause, subject, when):
            return "plan"
        if when == "today":
            return None
    return "lasting" if _holds(statement, subject, said, when) else None


def content(words: Words) -> list[Word]:
    skipped = (Tag.PAUSE, Tag.ADVERB, Tag.INTERJECTION, Tag.OWNS, Tag.PREPOSITION, Tag.PRONOUN, Tag.DETERMINER)
    return [word for word in words if word.tag not in skipped and (word.is_name or word.low not in STOP_WORDS)]


def first_phrase(words: Words) -> list[Word]:
    """The object itself, without what follows it: "a red bike" of "a red bike with a bell"."""
    found: list[Word] = []
    for word in words:
        ends = word.tag in (Tag.PREPOSITION, Tag.CONJUNCTION, Tag.PAUSE, Tag.WH) or word.low in (
            "called",
            "named",
            "that",
        )
        if ends and content(found) and word.low not in ("of", "and"):
            break
        found.append(word)
    return found


def _concerns_speaker(clause: Clause, subject: Subject) -> bool:
    """General knowledge and remarks about the robot are not memories of the person."""
    own = any(word.low in ("me", "my", "our", "mine") for word in clause.rest)
    if subject.kind == "listener":
        return False
    if subject.kind == "group" and clause.verbs and clause.verbs.tense == "modal":
        return False  # "we can do it" is about anyone
    if subject.kind == "named":
        return own or clause.verb != "be" or not any(word.low == "the" for word in clause.rest[:2])
    if subject.kind != "other":
        return True
    if clause.subject[0].low in _POINTING or clause.subject[0].tag is Tag.PRONOUN:
        return clause.verb == "be" and any(word.stem in ("birthday", "anniversari") for word in clause.rest) and own
    judged = (
        clause.verb == "be"
        and clause.subject[0].tag is not Tag.DETERMINER
        and any(word.low in known.VERDICTS for word in clause.rest[:3])
    )
    judged &= not any(word.low in ("his", "her", "their", "your") for word in clause.rest)
    return own or judged or clause.subject[-1].stem in known.EVENTS or clause.subject[0].low == "school"


def _has_content(statement: Statement, subject: Subject) -> bool:
    clause = statement.main
    rest = [word for word in clause.rest if word.tag not in (Tag.ADVERB, Tag.PAUSE, Tag.INTERJECTION)]
    if any(word.low in ("you", "your", "yours") for word in first_phrase(rest)) or any(
        word.low == "you" for word in rest[:4]
    ):
        return False
    # In a story, "this" brings up something new: "I met this dog".
    introduces = (
        clause.verbs is not None
        and clause.verbs.tense in ("past", "perfect")
        and spoken(rest[:1]) == "this"
        and bool(content(rest[1:3]))
    )
    if rest and rest[0].low in _POINTING and not introduces and not (rest[0].low == "it" and statement.after):
        return not subject.is_speaker and clause.verb != "be" and rest[0].low == "it" and subject.kind == "owned"
    if statement.after and not rest and any(word.low in ("you", "your") for word in statement.after[0].body):
        return False
    objects = content([*rest, *(word for other in statement.after for word in other.body)])
    if clause.verb in ("be", "have", "do") or clause.verb in known.LIKING:
        return bool(objects) or (not subject.is_speaker and any(word.tag is Tag.ADVERB for word in clause.rest))
    return bool(objects) or clause.verb not in _WITHIN_A_SESSION


def _of_the_past(clause: Clause, subject: Subject, said: str) -> Span | None:
    assert clause.verbs
    head = _head(clause)
    perfect = clause.verbs.tense == "perfect"
    never = any(word.low in ("never", "always") for word in clause.verbs.words)
    if (perfect or never) and (
        _HABITUALLY.search(said) or (clause.verb == "be" and spoken(clause.rest[:1]) in ("to", "a", "an"))
    ):
        return None if clause.verb in known.OF_THE_MOMENT - {"want", "know", "see"} else "lasting"
    if clause.verb in known.OF_THE_MOMENT - known.stems("see win lose give find try help talk decide tell"):
        return None
    if clause.verb == "be" and not clause.verbs.progressive:
        if head and (head.low in known.LASTING_PARTICIPLES or _is_membership(clause) or _is_a_role(clause, subject)):
            return "lasting"
        if not head or head.low in known.PASSING_STATES or head.low in known.FEELINGS:
            return "episode" if head and subject.kind != "speaker" else None
    if _LONG_AGO.search(said) or _changes_life(clause, subject, head):
        return "lasting"
    return "episode" if any(word.stem not in _EMPTY for word in content([*clause.rest, *clause.subject])) else None


def _is_a_role(clause: Clause, subject: Subject) -> bool:
    """Having been "a dancer" stays true, unlike having been "a bit late"."""
    nouns = content(first_phrase(clause.rest))
    someone = subject.kind in ("speaker", "relation") and spoken(clause.rest[:1]) in ("a", "an")
    return someone and bool(nouns) and nouns[-1].tag is Tag.NOUN and nouns[-1].stem not in known.TRIFLES


def _changes_life(clause: Clause, subject: Subject, head: Word | None) -> bool:
    assert clause.verbs
    if clause.verbs.negated or clause.verbs.progressive or (subject.kind in ("owned", "other") and clause.verb != "be"):
        return False
    objects = first_phrase(clause.rest)
    weighty = (
        known.RELATIONS
        | known.MEMBERSHIPS
        | known.OCCUPATIONS
        | known.stems("job house home flat apartment car degree business school glasses braces lesson promotion tattoo")
    )
    if clause.verb in known.LIFE_CHANGES:
        goal = any(
            word.low in ("to", "in", "at", "as", "from", "for", "up", "house", "schools") for word in clause.rest
        )
        return goal or clause.verb not in known.stems("move switch change work study grow serve teach raise name")
    if clause.verb in ("stop", "start", "begin", "give", "take") and any(
        word.tag is Tag.GERUND or word.low == "up" for word in clause.rest[:2]
    ):
        return clause.verb != "give" or len(clause.rest) > 1
    if spoken([clause.verbs.main, *clause.rest[:1]]) == "passed away" or (
        clause.verb == "turn" and head is not None and head.tag is Tag.NUMBER
    ):
        return True
    if clause.verb == "go" and head and head.stem in known.stems("college university uni vegan vegetarian"):
        return True
    gains = (
        clause.verb in known.ACQUIRING - {"take", "give", "open"}
        and bool(objects)
        and objects[0].tag is not Tag.PREPOSITION
    )
    return gains and any(
        word.stem in weighty or word.low in known.LASTING_PARTICIPLES or word.low == "new" for word in objects
    )


def _is_ambition(clause: Clause, said: str) -> bool:
    assert clause.verbs
    if clause.verb == "be" and clause.subject[-1].stem in ("dream", "goal", "ambit"):
        return True
    wishes = (
        clause.verbs.modal == "would"
        and clause.verb in ("like", "love")
        and re.search(r"some ?day|one day|grow up", said)
    )
    intends = clause.verbs.tense == "future" and re.search(r"grow up|am older", said)
    return bool(
        wishes or intends or (clause.verb in _WANTING and clause.verbs.tense != "modal" and _AMBITION.search(said))
    )


def _is_scheduled(clause: Clause, subject: Subject, when: When) -> bool:
    assert clause.verbs
    occasion = any(word.stem in known.EVENTS or word.stem == "birthday" for word in (*clause.subject, *clause.rest))
    if clause.verbs.negated or clause.verbs.modal not in (None, "will", "shall") or clause.verb in known.LIKING:
        return False
    if clause.verb in known.OF_THE_MOMENT - {"see", "give", "try"}:
        return False
    if when == "today":
        return occasion and clause.verb in ("be", "have", "got", "go", "get", "start")
    substance = any(word.stem not in _EMPTY | known.TIME_NOUNS for word in content([*clause.subject, *clause.rest]))
    return substance or clause.verb not in _WITHIN_A_SESSION


def _holds(statement: Statement, subject: Subject, said: str, when: When) -> bool:
    clause = statement.main
    assert clause.verbs
    habitual = when == "ongoing" or bool(_HABITUALLY.search(said))
    if clause.verbs.tense == "future":
        refuses = clause.verbs.negated and clause.verb in ("eat", "drink", "wear", "use", "buy")
        return refuses or clause.verb in known.LIFE_CHANGES - {
            "name",
            "change",
            "switch",
            "join",
            "die",
            "work",
            "study",
            "move",
        }
    if clause.verbs.tense == "modal":
        return _is_ability_or_duty(clause, habitual)
    if subject.kind == "owned" and clause.subject[-1].stem in known.FLEETING_SUBJECTS and not habitual:
        return any(word.stem == "favorit" for word in clause.subject)
    if clause.verbs.progressive:
        return _goes_on(clause, habitual or (clause.verbs.tense == "perfect" and clause.verb not in _WITHIN_A_SESSION))
    if clause.verb == "be":
        return _is_a_trait(clause, subject, habitual)
    return _is_a_habit(statement, subject, habitual)


def _is_ability_or_duty(clause: Clause, habitual: bool) -> bool:
    assert clause.verbs
    if clause.verbs.modal == "can":
        return clause.verb not in _WITHIN_A_SESSION - {"do", "make", "run"} or (habitual and clause.verbs.negated)
    if clause.verbs.modal == "would":
        return clause.verb == "prefer" or (
            any(word.low == "rather" for word in clause.verbs.words) and "than" in spoken(clause.rest).split()
        )
    return clause.verbs.modal in (None, "must") and (habitual or clause.verb in ("wear", "avoid"))


def _goes_on(clause: Clause, habitual: bool) -> bool:
    head, opening = _head(clause), spoken(clause.rest[:4])
    if clause.verb in known.OF_THE_MOMENT - {"try"}:
        return False
    if habitual or clause.verb in known.LONG_RUNNING:
        return True
    projects = {
        "work": r"(?:as|at|for|in|on (?:an?|my) (?!homework)|towards?|nights)\b",
        "go": r"(?:back )?to (?:school (?:for|to)|college|university|uni)\b",
        "get": r"(?:married|divorced|an? (?:new|divorce|puppy|kitten|dog|cat)|my (?:degree|masters?))",
        "tri": r"to (?:learn|lose|quit|become|save|cut|eat|avoid|get into)\b",
        "look": r"for an? (?:new )?(?:job|house|flat|apartment)",
        "write": r"an? (?:novel|book|thesis|play)",
        "have": r"(?:a baby|twins)",
    }
    if clause.verb in projects:
        return bool(re.match(projects[clause.verb], opening))
    taking = clause.verb == "take" and any(
        word.stem in ("lesson", "class", "cours", "medic") for word in clause.rest[:4]
    )
    return taking or (clause.verb == "read" and head is not None and head.is_name)


def _is_a_trait(clause: Clause, subject: Subject, habitual: bool) -> bool:
    assert clause.verbs
    rest = [word for word in clause.rest if word.tag not in (Tag.ADVERB, Tag.PAUSE)]
    said, head = spoken(rest), _head(clause)
    if not rest or not head:
        return False
    if re.match(
        r"(?:a (?:little|bit|tad) )?(?:\w+ at|(?:scared|afraid|terrified|frightened|fond) of|keen on|(?:crazy|mad|passionate) about) \w",
        said,
    ):
        return (
            head.low not in ("mad", "angry", "cross", "here", "back", "home", "upset", "bored", "busy")
            or "about" in said
        )
    if rest[0].tag is Tag.PREPOSITION:
        dated = subject.kind == "owned" and (
            clause.subject[-1].stem in ("birthday", "anniversari", "bedtim", "school", "hous", "famili") or habitual
        )
        return (
            rest[0].low in ("from", "into")
            or _is_membership(clause)
            or dated
            or (rest[0].low == "at" and rest[-1].stem in ("school", "academi", "primari") and len(rest) > 2)
        )
    if any(word.stem in ("favorit", "name") for word in (*clause.subject, *rest[:3])):
        return True
    if habitual:
        return head.low not in ("sure", "sorry", "here", "ready", "right", "wrong")
    if rest[0].tag is Tag.DETERMINER and not re.match(r"a (?:little|bit|tad|lot)\b(?! \w+ (?:girl|boy))", said):
        noun = content(first_phrase(rest))[-1:] or [head]
        return noun[0].stem not in known.TRIFLES | known.MAKE_BELIEVE and not (
            subject.is_speaker and (noun[0].stem in known.PETS or noun[0].low in known.FEELINGS)
        )
    if head.low in known.PASSING_STATES or head.low in known.FEELINGS or rest[0].low in known.PASSING_STATES:
        return subject.kind in ("relation", "named") and head.low in (
            "nice",
            "cool",
            "great",
            "awesome",
            "ill",
            "sick",
            "dead",
        )
    if head.tag is Tag.PAST or (head.low.endswith("ed") and head.tag is Tag.ADJECTIVE):
        return head.low in known.LASTING_PARTICIPLES or head.stem in known.COLOURS
    return head.stem not in known.MAKE_BELIEVE and spoken(clause.rest) != "all ears"


def _is_a_habit(statement: Statement, subject: Subject, habitual: bool) -> bool:
    clause, head = statement.main, _head(statement.main)
    objects = content(first_phrase(clause.rest))
    if clause.verb in known.OF_THE_MOMENT:
        general = habitual or (
            bool(statement.after) and any(word.low in ("when", "whenever", "if") for word in statement.after[0].lead)
        )
        opening = spoken(clause.predicate[:3])
        skilled = re.match(
            r"know how to|believe in|care (?:for|about) (?!it|that)|needs? (?:glasses|a wheelchair)|look after|helps? (?:out|my|at|people)|finds? \w+ \w+|refuses? to (?!believe)|gives? me|(?:try|tries) to (?:avoid|eat|stay)",
            opening,
        )
        return bool(skilled) or (
            general and bool(objects) and clause.verb not in ("think", "know", "mean", "say", "wonder")
        )
    if clause.verb in ("have", "get", "got", "do") and not habitual:
        if spoken(clause.rest[:1]) == "to" or not objects:
            return False
        return objects[-1].stem not in known.TRIFLES or (
            any(word.low in ("with", "for") for word in clause.rest[:4]) and objects[-1].stem in ("problem", "thing")
        )
    if clause.verb in known.LIKING:
        return bool(head) and (
            bool(statement.after)
            or any(
                word.stem not in ("idea", "sound", "way", "one", "thing", "joke", "answer", "question")
                for word in objects
            )
        )
    return True


def _is_membership(clause: Clause) -> bool:
    rest = [word for word in clause.rest if word.tag is not Tag.ADVERB]
    place = content(first_phrase(rest))
    belongs = any(word.stem in known.MEMBERSHIPS for word in place) or spoken(place) in (
        "high school",
        "middle school",
        "law school",
        "grad school",
        "primary school",
        "elementary school",
        "secondary school",
    )
    return bool(rest) and rest[0].low in ("in", "on", "at") and belongs and spoken(rest[1:]) != "class"


def _head(clause: Clause) -> Word | None:
    """The first word after the verb that means something, past "a bit" and the like."""
    return next((word for word in content(clause.rest) if word.low not in ("bit", "little", "tad", "lot")), None)
