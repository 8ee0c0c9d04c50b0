"""Tells from the order of its words what an utterance is after. All patterns read the output of `normalise`."""

import re
from enum import Enum
from itertools import groupby

from robotmem.learn.grammar.lexicon import Tag, is_common, is_proper, tag_of
from robotmem.text.terms import FILLERS, terms, words
from robotmem.text.traits import is_pleasantry, opens_command, opens_question

# Beyond this an utterance is a monologue, and its end is what the robot must answer.
MOST_WORDS = 120


class Intent(Enum):
    RECALL = "recall"
    """Asks about the past or about their own life, so "I don't know" is a possible answer."""
    ADVICE = "advice"
    """Wants a suggestion or a permission, which should fit their tastes."""
    QUESTION = "question"
    """Asks something that may be general knowledge, or about the present moment."""
    TALK = "talk"
    CHATTER = "chatter"
    """A greeting, an acknowledgement or a command."""


def pattern(*alternatives: str) -> re.Pattern[str]:
    """Matches any of them, as whole words."""
    return re.compile(rf"\b(?:{'|'.join(alternatives)})\b")


_WH_WORDS = "what where when who why how which".split()
_SPELLED_OUT = {"u": "you", "ur": "your", "ya": "you", "didja": "did you", "d'you": "do you"} | {
    f"{wh}{mark}{ending}": f"{wh} {verb}"
    for wh in _WH_WORDS
    for mark in ("", "'")
    for ending, verb in (("s", "is"), ("d", "did"))
}
WH = f"(?:{'|'.join(_WH_WORDS)}|whom|whose)"
SAY = r"(?:say|said|saying|tell|told|telling|mention\w*|talk\w*|spoke|speak\w*|chat\w*|discuss\w*|ask\w*)"
_OPENING = r"^(?:(?:hey|hi|so|oh|ok|okay|well|and|but|please|like) )*"

_REMEMBERING = pattern(
    r"you(?: \w+)? (?:remember|recall|forget|forgot|forgotten)",
    rf"{_OPENING}(?:re)?member(?! (?:to|this|i|i'm|we|that(?! (?:one )?(?:time|day|night))))",
    r"(?<!n't )(?<!not )remember (?:when|how|what|where|who)",
    rf"remind me (?:{WH}|of|about)",
    r"(?:you know|tell me)(?: \w+){0,2} (?:about|of) (?:me|my|our|myself)",
    r"(?:you know|tell me) (?:my|our)",
    r"you know (?:that|the) (?:one )?(?:time|day|night)",
    rf"i (?:forget|forgot|can'?t remember|don'?t remember) {WH}",
    # "Guess what, I won" is news, so that one opening is left out.
    rf"(?:tell me|show me|do you know|guess(?! what (?:i|we|my)\b)) {WH}(?: \w+){{0,3}} "
    r"(?:i|i'?m|i'?ve|we|my|our)(?! should)",
    r"i (?:\w+ )?told you\b.*\b(?:right|didn'?t i|remember)$",
)
_ADVICE = pattern(
    r"(?<!did you )(?:recommend|suggest)(?:ations?|ions?)?|advi[cs]e|tips?|ideas|options",
    r"(?:should|shall) (?:i|we)|(?:i|we) should|help me",
    r"(?:what|where|how|which)(?: \w+){0,3} (?:can|could) (?:i|we)",
    r"(?:can|could|may|if) (?:i|we) (?:please )?(?:eat|have|drink|try|watch)",
    r"(?:what|where|which \w+|something|anything|somewhere) to \w+",
    rf"{_OPENING}(?:(?:can|could) you )?(?:pick|choose)",
    r"(?:i'?m|i am) (?:looking for|planning|considering|thinking (?:of|about))",
    rf"{WH}(?: is| are| would be)?(?: for)? (?:some|a good|the best|a great|a nice|a fun)",
)
_SOMETHING = pattern("some|something|anything|a|an|favou?rite")
_QUESTION_WITHIN = re.compile(
    rf"(?:^(?:\w+ ){{0,3}}|\b(?:and|but|so) ){WH}(?! an? | i )(?: [\w']+){{0,6}}? "
    rf"(?:did|do|does|was|were|is|are|am|has|have|had)\b"
    rf"|^(?:may|can) i ask|\b{WH} (?:was|is|were) (?:it|that|they)(?: called| again)*$"
)
_VERB_FIRST = re.compile(r"(?:is|are|was|were|do|does|did|has|have|can|could|will|would)(?:n'?t)? (\w+)")
_OWN_LIFE = pattern(
    r"my|our|mine",
    r"(?<!how )(?:do) (?:i|we)",
    r"how do (?:i|we) (?:like|take|feel|usually|know)",
    r"(?:did|am|was|were|have|had|are)(?:n'?t)? (?:i|we)",
    r"(?:i|we) (?:\w+(?:ed|lt|ght)|went|got|had|did|saw|made|were|was|met|took)",
    r"(?:was|were)\b.* that [a-z]+",
)
_OF_THE_MOMENT = pattern(
    rf"{_OPENING}(?:am|is|are)(?!(?: \w+){{1,3}} (?:allergic|afraid|scared|called|good at|older))",
    r"^what (?:do|should) (?:i|we) do(?: now| next)?$",
    r"^do (?:i|we)\b.* (?:this|these|now|yet|here)|^what do (?:i|you|we) get if",
)
_ASKS_FAVOUR = pattern(
    r"^(?:\w+ )?(?:can|could|will|would|may|shall) (?:you|i|we)(?! ask)", r"do you (?:like|love|want|think|mind)"
)

_TELLING = (
    r"(?:say|said|saying|tell|told|telling|talk\w*|suggest\w*|recommend\w*|mention\w*|promis\w*|advis\w*|ask\w*|call\w*"
    r"|teach|taught|sing|sang|sung|explain\w*|mean|meant|answer\w*|think|thought|give|gave|given|name\w*|pick\w*|choose"
    r"|chose|want(?:ed)? to (?:call|name)|ma[kd]e up|c[ao]me up)"
)
_ROBOT_TOLD = pattern(
    rf"(?:did|didn'?t|have|had|were) you(?: \w+)? {_TELLING}",
    rf"you (?:were |just |had |once )?(?=\w+(?:ed|ing|ld|id|ght|ng|ve|de|me|se|nt)\b)(?<!do you ){_TELLING}",
    r"(?:was|were) your",
    r"(?:tell|say|sing|read)\b.* (?:that|your|the same)(?: \w+){1,3} again",
)
_ROBOT_DID = re.compile(r"\b(?:did you (\w+)|you (?:just )?(\w+))")
# What the robot perceived or had is no line of its own.
_NOT_DOING = frozenset(
    terms("know remember forget hear see get read notice like enjoy sleep miss understand receive want")
)


def normalise(text: str) -> str:
    """The words less fillers and stutters. A partial transcript and the final one agree on this."""
    spoken = [
        _SPELLED_OUT.get(word, word) for word, _ in groupby(words(text[-20 * MOST_WORDS :])) if word not in FILLERS
    ]
    return " ".join(spoken[-MOST_WORDS:])


def intent_of(spoken: str, names_speaker: bool) -> Intent:
    asks = opens_question(spoken) or _opens_with_verb_and_name(spoken) or bool(_QUESTION_WITHIN.search(spoken))
    commands = opens_command(spoken)
    if _REMEMBERING.search(spoken) or (asks and names_speaker) or ((asks or commands) and _ROBOT_TOLD.search(spoken)):
        return Intent.RECALL
    if _ADVICE.search(spoken):
        return Intent.ADVICE
    if commands:
        return Intent.ADVICE if _SOMETHING.search(spoken) else Intent.CHATTER
    if asks and not _ASKS_FAVOUR.search(spoken):
        return Intent.RECALL if is_personal(spoken) and not _OF_THE_MOMENT.search(spoken) else Intent.QUESTION
    return Intent.CHATTER if is_pleasantry(terms(spoken)) and spoken.count(" ") < 5 else Intent.TALK


def is_personal(spoken: str) -> bool:
    return bool(_OWN_LIFE.search(spoken))


def is_about_robot(spoken: str) -> bool:
    """Whether it is about something that the robot said or did."""
    if _ROBOT_TOLD.search(spoken):
        return True
    verbs = (
        asked or (told if tag_of(told) is Tag.PAST or told == "did" else "have")
        for asked, told in _ROBOT_DID.findall(spoken)
    )
    return any(verb != "have" and _NOT_DOING.isdisjoint(terms(verb)) for verb in verbs)


def may_be_name(word: str) -> bool:
    return word.isalpha() and not is_common(word)


def _opens_with_verb_and_name(spoken: str) -> bool:
    opening = _VERB_FIRST.match(spoken)
    return opening is not None and (is_proper(opening[1]) or may_be_name(opening[1]))
