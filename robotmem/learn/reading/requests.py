"""Standing requests: how the person wants the robot to behave from now on, as against what to do this once."""

import re

from robotmem.learn import vocabulary as known
from robotmem.learn.grammar.lexicon import Tag
from robotmem.learn.grammar.statements import Statement
from robotmem.learn.grammar.wording import as_sentence, third_person
from robotmem.learn.grammar.words import Words, matched, spoken
from robotmem.learn.reading.lasting import content
from robotmem.learn.reading.setting import Setting
from robotmem.text.claims import Claim
from robotmem.text.gist import Gist

IMPORTANCE = 0.9
ROBOT = "you"

_STANDING = re.compile(
    r"\b(?:always|never|ever|from now on|in (?:the )?future|any ?more|again|every|whenever|each time|all the time|going forward|next time|so (?:much|many|fast|loud\w*|often)|in the (?:morning|evening)s?|at (?:night|bedtime)|when (?:i|you|we|my))\b"
)
_ASKS = r"(?:(?:can|could|will|would) you (?:please )?|i (?:want|need|would like|would prefer|prefer) you (?:to )?|you (?:should|must|need to|have to) )?"
_REQUEST = re.compile(
    rf"{_ASKS}(?:please |just )?(?P<act>(?:(?P<no>do not(?: ever)?|not(?: to)?|never|stop|quit|no more) |always )?(?P<verb>\S+)(?P<rest> .*)?)"
)
_OPINION = re.compile(
    r"(?:i (?:\w+ )?(?:not )?(?:\w+ )?(?:like|love|hate|prefer|enjoy|dislike|stand|want) (?:it (?:better )?(?:when|if) you|when you|you \w+ing|you to|being (?:called|asked|told|interrupted|reminded)|to be called|(?:short|long|brief|simple)\w* (?:answers|replies))|it (?:annoys|bothers|scares|upsets|helps) me when you|you (?:talk|speak|ask|interrupt|are talking) (?:\w+ )?too )"
)
# What a robot does in conversation. Forbidding one of these is meant to last; "don't go" and "don't worry" are not.
_CONDUCT = known.stems(
    "call ask say mention bring talk speak use remind interrupt sing joke tell make play wake repeat give correct greet shout whisper swear tease be answer read explain"
)
_MANNER = re.compile(
    r"(?:speak|talk) (?:to me )?(?:a (?:bit|little) )?(?:more |less )?(?:slow|quiet|soft|clear|gentl|simpl|in [a-z]+$)|keep (?:your |the )?(?:answers|replies)|use (?:\w+er|simple|easy|short|small|metric) "
)
_NOT_A_NAME = frozenset(
    "back later tomorrow when if at on in a an the soon now that tonight after before please".split()
)
_SECRECY = re.compile(r"tell (?:any|no|my|mum|mom|dad|him|her|them)|say (?:any|a word)")


def standing_request(statement: Statement, setting: Setting) -> Claim | None:
    if statement.stance not in ("asserted", "asked", "commanded"):
        return None
    lead = [word for word in statement.main.lead if word.low == "always"]
    words = [
        word
        for word in (*lead, *statement.main.body, *(w for c in statement.after for w in c.words))
        if word.low != "please"
    ]
    if statement.stance == "asserted" and _OPINION.match(spoken(words)):
        return _opinion(words, setting)
    found = matched(_REQUEST, words)
    if not found or (statement.stance != "commanded" and found["act"][0] is words[0]):
        return None
    verb, rest, forbids = found["verb"][0], found.get("rest", ())[1:], "no" in found
    if not _is_standing(spoken(statement.words), spoken([verb, *rest]), verb.stem, rest, forbids):
        return None
    act = [*found["act"], *(word for clause in statement.before for word in clause.words)]
    asked = third_person(act, setting.speaker, "it", named=True).replace("it's", "its")
    asked = (
        re.sub(r"^(?:to )?(?:do not|not to|not) ", "not to ", asked)
        if re.match(r"do not|not", asked)
        else f"to {asked}"
    )
    value = frozenset(word.stem for word in content(rest))
    nickname = verb.stem == "call" and not forbids
    return Claim(
        kind="self",
        text=as_sentence(f"{setting.speaker} asked {setting.listener} {asked}"),
        category="request",
        importance=IMPORTANCE,
        gist=Gist(ROBOT, verb.stem, value, value, forbids, replaces=frozenset({"call"} if nickname else ())),
    )


def _is_standing(said: str, act: str, verb: str, rest: Words, forbids: bool) -> bool:
    if (
        _SECRECY.match(act)
        or verb in ("mind", "forget", "rememb", "worri", "know")
        or re.match(r"giv\w+ up|hesitate|doubt", act)
    ):
        return False
    if verb == "call" and spoken(rest[:1]) == "me":
        return len(rest) > 1 and (rest[1].low not in _NOT_A_NAME or (forbids and rest[1].low in ("a", "an", "that")))
    if re.search(r"\b(?:right now|for now|for a (?:minute|second|moment|bit)|this time|yet|today|tonight)\b", said):
        return False
    specific = bool(content(rest)) or any(word.tag is Tag.PRONOUN and word.low == "me" for word in rest)
    if forbids:
        return (verb in _CONDUCT and specific and (verb != "be" or bool(_STANDING.search(said)))) or (
            bool(re.search(r"\bn?ever\b", said)) and specific
        )
    lasting = _STANDING.search(said.replace("again", "").replace("so much", ""))
    return bool(_MANNER.match(act)) or (
        bool(lasting)
        and specific
        and (verb in _CONDUCT or re.search(rf"always {verb}|from now on", said) is not None)
        and not re.match(r"(?:tell|remind) me (?:when|about|what|how|why)", act)
    )


def _opinion(words: Words, setting: Setting) -> Claim:
    text = third_person(words, setting.speaker, setting.listener)
    if words[0].low == "you":
        text = f"{setting.speaker} thinks that {text}"
    start = next((place + 1 for place, word in enumerate(words) if word.low in ("you", "being", "be")), 2)
    act = content(words[start:]) or words[-1:]
    value = frozenset(word.stem for word in act[1:])
    against = any(word.tag is Tag.NOT or word.stem in known.DISLIKING or word.low == "too" for word in words) or (
        words[0].low == "it" and words[1].low != "helps"
    )
    return Claim(
        kind="self",
        text=as_sentence(text),
        category="request",
        importance=IMPORTANCE,
        gist=Gist(ROBOT, act[0].stem, value, value, against),
    )
