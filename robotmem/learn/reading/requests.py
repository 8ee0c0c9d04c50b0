"""Standing requests: how the person wants the robot to behave from now on, as against what to do this once."""

import re

from robotmem.learn import vocabulary as known
from robotmem.learn.grammar.lexicon import Tag
from robotmem.learn.grammar.phrases import content, has_stem, has_tag, has_word, meaning
from robotmem.learn.grammar.statements import Statement
from robotmem.learn.grammar.wording import as_sentence, third_person
from robotmem.learn.grammar.words import Words, matched, spoken
from robotmem.learn.reading.setting import Setting
from robotmem.learn.vocabulary import either, pattern
from robotmem.text.claims import Claim
from robotmem.text.gist import NICKNAME, Gist

IMPORTANCE = 0.9
ROBOT = "you"

_POLITELY = either(
    """(?:can|could|will|would) you; i (?:want|need|would like|would prefer|prefer) you(?: to)?;
    you (?:should|must|need to|have to|can(?= call))"""
)
_FORBIDS = either("do not(?: ever)?; not(?: to)?; never; stop; quit; no more")
_REQUEST = re.compile(rf"(?:{_POLITELY} )?(?:just )?(?P<act>(?:(?P<no>{_FORBIDS}) |always )?(?P<deed>.+))")
_CONDUCT_OF_ROBOT = either(
    r"""it (?:better )?(?:when|if) you; when you; you \w+ing; you to; to be called;
    being (?:called|asked|told|interrupted|reminded); (?:short|long|brief|simple)\w* (?:answers|replies)"""
)
_OPINION = pattern(
    rf"""i (?:\w+ ){{0,3}}(?:like|love|hate|prefer|enjoy|dislike|stand|not want) {_CONDUCT_OF_ROBOT};
    it (?:annoys|bothers|scares|upsets|helps) me when you; you (?:talk|speak|ask|interrupt|are talking) (?:\w+ )?too"""
)
_EVERY_TIME = pattern(
    """always; never; from now on; in (?:the )?future; every; whenever; each time; all the time; going forward;
    next time; in the (?:morning|evening)s?; at (?:night|bedtime); when (?:i|you|we|my); before (?:i|you|we)"""
)
_THIS_TIME = pattern("right now; for now; for a (?:minute|second|moment|bit); this time; yet; today; tonight")
_MANNER = pattern(
    r"""(?:speak|talk) (?:to me )?(?:a (?:bit|little) )?(?:more |less )?(?:(?:slow|quiet|soft|gentl|simpl)\w*|in \w+$);
    keep (?:your |the )?(?:answers|replies); use (?:\w+er|simple|easy|short|small|metric)"""
)
_NO_REQUEST = pattern(
    r"""tell\w* (?:any|no)\w*; tell (?:my|mum|mom|dad|him|her|them); say (?:anything|a word); mind; forget; remember;
    worry; know; giv\w+ up; hesitate; doubt; (?:tell|remind) me (?:when|what|how|why); be (?:silly|shy|sad|sorry)"""
)
# What a robot does in conversation. Forbidding one of these is meant to last; "don't go" is not.
_CONDUCT = known.stems(
    """call ask say mention bring talk speak use remind interrupt sing joke tell make play wake repeat give correct
    greet shout whisper swear tease be answer read explain"""
)
_NOT_A_NAME = known.forms("back later tomorrow when if at on in a an the soon now that tonight after before")


def standing_request(statement: Statement, setting: Setting) -> Claim | None:
    if statement.stance not in ("asserted", "asked", "commanded"):
        return None
    always = [word for word in statement.main.lead if word.low == "always"]
    following = [word for clause in statement.after for word in clause.words]
    words = [word for word in (*always, *statement.main.body, *following) if word.low != "please"]
    if statement.stance == "asserted" and _OPINION.match(spoken(words)):
        return _opinion(words, setting)
    found = matched(_REQUEST, words)
    if not found or (statement.stance != "commanded" and found["act"][0] is words[0]):
        return None
    (verb, *rest), forbids = found["deed"], "no" in found
    if not _is_standing(found["deed"], spoken(statement.words), forbids):
        return None
    act = [*found["act"], *(word for clause in statement.before for word in clause.words)]
    asked = third_person(act, setting.speaker, "it", named=True).replace("it's", "its")
    asked = re.sub("^to (?:do not|not to|not) ", "not to ", f"to {asked}")
    return _claim(f"{setting.speaker} asked {setting.listener} {asked}", verb.stem, rest, forbids)


def _is_standing(deed: Words, said: str, forbids: bool) -> bool:
    verb, act = deed[0].stem, spoken(deed)
    if _NO_REQUEST.match(act) or _THIS_TIME.search(said):
        return False
    if verb == "call" and has_word(deed[1:2], "me"):
        return len(deed) > 2 and (deed[2].low not in _NOT_A_NAME or (forbids and deed[2].tag is Tag.DETERMINER))
    specific = bool(content(deed[1:])) or has_word(deed, "me")
    emphatic = re.search(rf"\bn?ever\b|always {verb}|from now on", said) is not None
    if forbids:
        return (specific or verb == "interrupt") and (verb in _CONDUCT or emphatic)
    return bool(_MANNER.match(act)) or (
        specific and (emphatic or (verb in _CONDUCT and bool(_EVERY_TIME.search(said))))
    )


def _opinion(words: Words, setting: Setting) -> Claim:
    text = third_person(words, setting.speaker, setting.listener)
    start = next((place + 1 for place, word in enumerate(words) if word.low in ("you", "being", "be")), 2)
    verb, *rest = content(words[start:]) or words[-1:]
    against = has_tag(words, Tag.NOT) or has_stem(words, known.DISLIKING) or has_word(words, "too")
    against |= words[0].low == "it" and words[1].low != "helps"
    return _claim(f"{setting.speaker} thinks that {text}" if words[0].low == "you" else text, verb.stem, rest, against)


def _claim(text: str, verb: str, rest: Words, against: bool) -> Claim:
    slot, value = NICKNAME if verb == "call" else verb, meaning(rest)
    gist = Gist(ROBOT, slot, value, value, against, replaces=frozenset({slot} & {NICKNAME} if not against else ()))
    return Claim(kind="self", text=as_sentence(text), category="request", importance=IMPORTANCE, gist=gist)
