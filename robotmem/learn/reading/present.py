"""Whether a clause about the present or the undated future will still be true next week."""

import re

from robotmem.learn import vocabulary as known
from robotmem.learn.grammar.clauses import Clause
from robotmem.learn.grammar.lexicon import Tag
from robotmem.learn.grammar.phrases import content, first_content, first_phrase, has_stem, has_word, head_noun
from robotmem.learn.grammar.statements import Statement
from robotmem.learn.grammar.verbs import Verbs
from robotmem.learn.grammar.words import Words, spoken
from robotmem.learn.reading.subjects import Subject
from robotmem.learn.reading.topics import GENERAL, category_of
from robotmem.learn.vocabulary import pattern

WITHIN_A_SESSION = known.OF_THE_MOMENT | known.stems(
    """go get leave run take make come head grab be do finish hang log sign use pee poo sleep breathe stop move reach
    open focus concentrate answer stay start show keep turn"""
)
# Wanting to do one of these is about the next hour, unless more is said.
_WHIMS = WITHIN_A_SESSION | known.stems("play watch eat drink read listen sit lie rest relax have buy order call share")
_WANTING = known.stems("want hope plan dream aim intend aspire")
_SOME_DAY = pattern("some ?day; one day; grow up; am older; eventually; in the future; for (?:my birthday|christmas)")
_AMBITION = pattern(
    r"""to (?:\w+ly )?be an?; to get (?:into|married); to go (?:back )?to (?:school|college|uni\w*); to move to;
    to lose weight; about \w+ing; to (?:open|start|run) (?:an?|my own); of \w+ing; to have (?:\w+ ){0,2}family;
    to make (?:movies|films|music|games|a living); to \w+ (?:\w+ ){0,2}(?:professionally|for a living|the world)"""
)
_PROJECT = pattern(
    r"""working (?:as|at|for|in|on (?:an?|my)(?! homework)|towards?|nights|\w+ jobs); having (?:a baby|twins);
    going (?:back )?to (?:school (?:for|to)|(?:\w+ )?college|university|uni|\w+ school);
    getting (?:married|divorced|an? (?:new|divorce)|my (?:degree|masters?));
    trying to (?:learn|lose|quit|become|save|cut|eat|avoid|get into|be an?);
    (?:looking|searching) for (?:work|an? (?:\w+ )?(?:job|house|flat|apartment|home|place|\w+friend|wife|husband));
    (?:thinking|dreaming) (?:about|of) (?:becoming|moving|studying|adopting|retiring|learning|joining|quitting);
    (?:writing|making|building|starting|opening) (?:an?|my own) (?:\w+ )?(?:novel|book|film|movie|business|house|shop);
    taking (?:\w+ ){0,2}(?:lessons|classes|an? course|medication)"""
)
_TRAIT_WITH_OBJECT = pattern(
    r"""(?:a (?:little|bit|tad) )?(?!mad|angry|cross|here|back|home|upset|bored|busy)\w+ at; more (?:into|of an?);
    (?:a (?:little|bit|tad) )?(?:scared|afraid|terrified|frightened|fond) of; (?:keen|big) on; all about; new to;
    (?:good|bad|great) with \w+s; close (?:to|with) my; (?:crazy|mad|passionate) about;
    the (?:youngest|oldest|eldest|middle)"""
)
# Verbs that are mostly about the conversation, in the uses that are not.
_OF_A_LIFE = pattern(
    r"""knows? (?:how to|a (?:lot|bit|little) (?:about|of)); believes? in; sees? (?:patients|clients);
    cares? (?:a lot )?(?:for|about) (?!it|that)\w+; needs? \w+ to (?:function|survive|sleep|see|read|walk);
    feels? (?:most )?at home; knows? (?:some )?(?:\w+(?:ish|ese)|french|german|italian|russian|arabic|sign language);
    looks? (?:after|like my); needs? (?:glasses|a wheelchair|to lose weight|(?:to \w+ )?a (?:new )?job);
    helps? (?!me\b)\w+; finds? \w+(?: \w+){1,3}$; gives? (?:me|\w+ lessons); refuses? to (?!believe)\w+;
    (?:try|tries) (?:not )?to (?!think|remember|say)\w+; sees? a (?:therapist|counsell?or); talks? to my"""
)
_DEVOTION = pattern("my (?:thing|jam|weakness|escape|therapy|go.to); (?:my )?life$; all about")
_TRAIT_ENDING = re.compile(r"..(?:ic|ive|al|ian|ist|ent|ant|ous|ful|ese|ing|-free|-handed|-\w+)$")
_SCHOOLING = re.compile(r"(?:in|at) (?:\w+ ){1,3}(?:school|academy|primary)$|in school\b")
_DEFINING = known.stems("favorite name hobby dream goal passion")
_SAYS_NOTHING = known.stems("idea sound way one thing joke answer question interrupt say admit ask bother")
_HABITS = known.stems(
    """smoke drink run drive snore stutter sleepwalk hunt skateboard meditate volunteer model act code juggle box
    crochet"""
)
_BY_CHOICE = known.stems("eat drink wear use buy")
_WITHOUT_END = pattern("all day; every day; forever; for hours; (?:not|never) (?:live without|give up)")
_HAVE_A_PLACE = known.ANNIVERSARIES | known.stems("bedtime school house home family job hobby")
_OF_CHARACTER = known.forms("nice cool great awesome ill sick dead")


def holds(statement: Statement, subject: Subject, habitual: bool) -> bool:
    clause, verbs = statement.main, statement.main.verbs
    assert verbs
    if has_stem([*clause.subject, *clause.rest[:3]], _DEFINING) and clause.verb == "be":
        return verbs.tense == "present"
    if clause.verb in _WANTING or (verbs.modal == "would" and clause.verb in ("like", "love")):
        return _is_an_ambition(statement, verbs)
    if clause.verb == "be" and verbs.tense == "present" and _DEVOTION.match(spoken(clause.rest)):
        return True
    if verbs.tense == "future":
        return _is_an_intention(statement, verbs)
    if verbs.tense == "modal":
        return _is_ability_or_duty(clause, verbs, habitual)
    habitual |= clause.subject[-1].tag is Tag.PLURAL and clause.subject[-1].stem in known.TIME_NOUNS  # "my mornings"
    if subject.kind == "owned" and clause.subject[-1].stem in known.FLEETING_SUBJECTS and not habitual:
        return False
    if verbs.progressive:
        return _goes_on(clause, verbs, habitual)
    return _is_a_trait(clause, subject, habitual) if clause.verb == "be" else _is_a_habit(statement, habitual)


def is_membership(clause: Clause) -> bool:
    rest = first_phrase(clause.predicate[1:])
    belongs = has_stem(rest, known.MEMBERSHIPS) and spoken(rest) != "in class"
    return (belongs and has_word(rest[:1], "in", "on", "at")) or bool(_SCHOOLING.match(spoken(clause.predicate[1:])))


def _is_an_ambition(statement: Statement, verbs: Verbs) -> bool:
    wanted = statement.main.predicate[1:]
    if verbs.modal not in (None, "would") or not wanted:
        return False
    if _SOME_DAY.search(spoken(statement.words)) or _AMBITION.match(spoken(wanted)):
        return True
    if wanted[0].low in ("to", "on", "of") and len(wanted) > 1:
        return wanted[1].stem not in _WHIMS or _is_weighty(wanted[2:])
    return _is_weighty(wanted) and not has_word(wanted[:1], "my", "the")


def _is_an_intention(statement: Statement, verbs: Verbs) -> bool:
    clause = statement.main
    if verbs.negated:
        return clause.verb in _BY_CHOICE
    turns_into = (
        clause.verb == "be" and has_word(clause.rest[:1], "a", "an") and _is_weighty(clause.rest, known.OCCUPATIONS)
    )
    changes = clause.verb in known.LIFE_CHANGES - known.stems("name change switch die work move live study")
    changes |= clause.verb in ("move", "studi") and (_is_weighty(clause.rest) or category_of(clause.rest) == "school")
    return turns_into or changes or has_word(verbs.words, "always") or bool(_SOME_DAY.search(spoken(statement.words)))


def _is_weighty(words: Words, also: frozenset[str] = frozenset()) -> bool:
    """A pet, a car or a trip to Peru is not had within the hour."""
    thing = first_phrase(words)
    goes_far = has_word(words[:1], "to") and any(word.is_name for word in thing)
    return goes_far or has_stem(thing, (known.RELATIONS - known.ALSO_FOOD) | known.BELONGINGS | also)


def _is_ability_or_duty(clause: Clause, verbs: Verbs, habitual: bool) -> bool:
    if verbs.modal == "can":
        return clause.verb not in WITHIN_A_SESSION - {"do", "make", "run"} or (habitual and verbs.negated)
    if verbs.modal == "could":  # "I could swim all day" tells a taste
        return bool(_WITHOUT_END.search(spoken(clause.body))) and clause.verb not in WITHIN_A_SESSION - {"give"}
    if verbs.modal == "would":
        refuses = has_word(verbs.words, "never") and clause.verb in _BY_CHOICE
        return refuses or clause.verb == "prefer" or (has_word(verbs.words, "rather") and has_word(clause.rest, "than"))
    duty = clause.verb in ("wear", "avoid", "travel") or (clause.verb == "work" and len(content(clause.rest)) > 0)
    return verbs.modal in (None, "must") and (habitual or duty)


def _goes_on(clause: Clause, verbs: Verbs, habitual: bool) -> bool:
    if _PROJECT.match(spoken(clause.predicate)) or clause.verb in known.LONG_RUNNING:
        return True
    if clause.verb in known.OF_THE_MOMENT:
        return False
    if clause.verb == "get" and has_word(clause.rest[:1], "a", "an"):
        return has_stem(first_phrase(clause.rest)[-1:], known.PETS - known.ALSO_FOOD)
    if clause.verb == "go" and has_word(clause.rest[:1], "to", "on"):
        return has_stem(clause.rest, known.EVENTS) or (_is_weighty(clause.rest[:2]) and clause.rest[1].is_name)
    titled = clause.verb in ("read", "watch", "listen") and any(
        word.is_name or word.tag is Tag.QUOTE for word in clause.rest
    )
    return (
        habitual or titled or (verbs.tense == "perfect" and bool(clause.rest) and clause.verb not in ("sit", "stand"))
    )


def _is_a_trait(clause: Clause, subject: Subject, habitual: bool) -> bool:
    rest = [word for word in clause.predicate[1:] if word.tag is not Tag.PAUSE]
    head, said = first_content(rest), spoken(rest)
    if not head:  # "swimming is what I do for fun"
        return habitual and subject.kind == "other"
    if _TRAIT_WITH_OBJECT.match(said):
        return True
    if rest[0].tag is Tag.PREPOSITION:
        placed = subject.kind == "owned" and (clause.subject[-1].stem in _HAVE_A_PLACE or habitual)
        abroad = rest[0].low == "in" and head.is_name
        placed |= habitual and subject.is_speaker and rest[0].low in ("on", "at", "in")
        return rest[0].low in ("from", "into") or is_membership(clause) or placed or abroad
    if habitual:
        return head.low not in ("sure", "sorry", "here", "ready", "right", "wrong")
    if rest[0].tag is Tag.DETERMINER and not re.match(r"a (?:little|bit|tad|lot)\b", said):
        noun = head_noun(rest) or head
        playful = subject.is_speaker and (noun.stem in known.PETS or noun.low in known.FEELINGS)
        return noun.stem not in known.TRIFLES and not playful
    if has_word([head, rest[0]], *known.PASSING_STATES) or head.low in known.FEELINGS:
        return subject.kind == "other" or (subject.kind in ("relation", "named") and head.low in _OF_CHARACTER)
    # A participle is mostly what has just been done to someone: "soaked", "stuffed".
    if head.tag is Tag.PAST or (head.tag is Tag.ADJECTIVE and head.low.endswith("ed")):
        return head.low in known.LASTING_PARTICIPLES or head.stem in known.COLOURS
    # There are too many words for a mood to list, so a bare word about oneself must look like a trait.
    bare = subject.kind == "speaker" and len(content(rest)) <= 2 and head.tag is not Tag.NUMBER and not head.is_name
    return not bare or any(word.low in known.TRAITS or _TRAIT_ENDING.search(word.low) for word in content(rest))


def _is_a_habit(statement: Statement, habitual: bool) -> bool:
    clause = statement.main
    objects = content(first_phrase(clause.rest))
    if clause.verb in known.OF_THE_MOMENT:
        general = habitual or any(has_word(other.lead, "when", "whenever", "if") for other in statement.after[:1])
        routine = general and bool(objects) and clause.verb not in ("think", "know", "mean", "say", "wonder")
        return routine or bool(_OF_A_LIFE.match(spoken(clause.predicate)))
    if clause.verb in ("have", "get", "do") and not habitual:
        if clause.verb == "get" and has_word(clause.rest[:1], "the", "what"):
            return False
        if not objects or has_word(clause.rest[:1], "to"):
            return clause.verb == "get" and bool(objects) and objects[0].stem not in _WHIMS
        troubled = objects[-1].stem in ("problem", "thing") and has_word(clause.rest[:4], "with", "for")
        return troubled or (objects[-1].stem not in known.TRIFLES and not has_word(objects, *known.AILING))
    if clause.verb in known.LIKING:
        if statement.after:
            return not has_word(statement.after[0].subject, "this", "that", "it") or bool(objects)
        return any(word.stem not in _SAYS_NOTHING for word in objects)
    # With no object, "I knit" is a pastime but "I digress" is only talk.
    return bool(content(statement.words)[1:]) or category_of(clause.predicate) != GENERAL or clause.verb in _HABITS
