"""What is not to be told in company: secrets, and sensitive things that a person says of themselves or their own."""

import re
from collections.abc import Sequence

from robotmem.learn.reading.setting import Earlier
from robotmem.text.terms import words

_SECRECY = re.compile(
    r"\b(?:(?:don'?t|do not|never|not to|won'?t|can'?t|mustn'?t|must not|not) (?:\w+ )?(?:tell|mention (?:this|it|that) to|share (?:this|it|that)|let) "
    r"(?!me\b|you\b|jokes|stories|lies|the time|if\b|it\b)\w+|tell (?:no one|nobody)|promise (?:not to|you won'?t) tell|(?:don'?t|do not) tell$"
    r"|(?<!top )secret(?:ly|s)?(?! (?:agent|garden|santa|ingredient|level|passage))|(?:between|just) (?:us|you and me)\b(?! two went)"
    r"|keep (?:this|it|that) (?:quiet|private|to yourself)|(?:is|it'?s|that'?s) (?:private|confidential|a surprise)|in confidence"
    r"|(?:nobody|no one) (?:else )?(?:knows|can know|must know)|(?:doesn'?t|don'?t|does not) know (?:yet|about (?:it|this))|off the record"
    r"|(?:haven'?t|never) told any|surprise (?:party|present|gift))"
)
# Allergies are left out on purpose: the robot needs them most when food is being shared.
_SENSITIVE = re.compile(
    r"""\b(?:
    diagnos\w+|disorder|disease|syndrome|disabilit\w+|disabled|cancer|tumou?r|chemo\w*|diabet\w+|epilep\w+|seizures?|asthma\w*|hiv
    |autis\w+|adhd|dyslexi\w+|ocd|ptsd|bipolar|schizo\w+|dementia|alzheimer\S*|depress(?:ed|ion)|anxiety|panic\ attacks?|arthritis
    |anorexi\w+|bulimi\w+|therapist|therapy|counsell?(?:or|ing)|psychiatrist|psychologist|medication|antidepressants?|insulin
    |pregnan\w+|miscarriage|abortion|ivf|my\ period|wet\ (?:the|my)\ bed|bedwetting|rehab|addict(?:ion)?|alcoholic|sober|overdose
    |suicid\w+|self\ harm\w*|(?:kill|hurt|cut|cutting|hurting)\ myself|want\ to\ die|abus(?:e|ed|es|ive)|(?:hits?|beats|touch(?:ed|es))\ me|bull(?:y|ied|ies|ying)
    |gay|lesbian|bisexual|queer|trans|transgender|non\ ?binary|asexual|sex|sexual\w*|crush\ on|in\ love\ with|affair|cheat(?:ed|ing)\ on|divorc\w+
    |muslim|christian|jewish|hindu|sikh|buddhist|catholic|protestant|mormon|atheist|agnostic|religio\w+|mosque|synagogue|church|pray\w*|believe\ in\ god
    |vot(?:e|ed|es|ing)\ (?:for|labour|tory|green)|democrat|republican|conservative|liberal|socialist|trade\ union
    |immigrant|undocumented|asylum|refugee|deport\w+|ethnicity|(?:am|i'?m)\ (?:black|white|asian|latin[oa]|hispanic|mixed\ race)
    |debts?|owes?|bankrupt\w*|salary|evict\w+|food\ (?:bank|stamps)|arrested|prison|jail|probation|convicted|stole|shoplift\w*
    |password|passcode|pin\ (?:is|number|code)|(?:card|account|security|passport|phone)\ number|my\ address|(?:door|alarm)\ code
    )\b""",
    re.X,
)
_PERSONAL = re.compile(r"\b(?:i|im|ive|me|my|myself|we|our|us|he|she|his|her|mum|mom|dad|aunt|uncle|grandma|grandpa)\b")
_LOOKS_BACK = re.compile(r"\b(?:that|that'?s|this|it|it'?s|what i (?:just )?(?:said|told you))\b")
_ANNOUNCES = re.compile(
    r"\b(?:tell you|have|got|know|hear|keep|here'?s|share|want) (?:\w+ ){0,2}(?:a|my|the|your) (?:\w+ )?secret$|\bif i tell you\b|\bpromise\b"
)
_TURNS_A_SECRET_SPANS = 2
_LONGEST_BARE_REQUEST = 12


def is_private(text: str, earlier: Sequence[Earlier] = ()) -> bool:
    said = _plain(text)
    if _SECRECY.search(said) or (
        _SENSITIVE.search(said) and (_PERSONAL.search(said) or not text.rstrip().endswith("?"))
    ):
        return True
    recent = [_plain(turn.text) for turn in earlier if turn.by_person][-_TURNS_A_SECRET_SPANS:]
    if (
        recent
        and _SECRECY.search(recent[-1])
        and re.match(r"(?:and |but |because )?(?:he|she|they|it|his|her)\b", said)
    ):
        return True
    return any(_SECRECY.search(opening) and _ANNOUNCES.search(opening) for opening in recent)


def hides_previous(text: str) -> bool:
    """A bare "don't tell anyone" is about what was said just before."""
    said = _plain(text)
    if not (secrecy := _SECRECY.search(said)) or _ANNOUNCES.search(said):
        return False
    rest = said[secrecy.end() :]
    return (
        len(said.split()) <= _LONGEST_BARE_REQUEST
        and not re.search(r"\b(?:but|that) \w+ \w+|\bi \w+ \w+ \w+", rest)
        and (secrecy.start() < 16 or bool(_LOOKS_BACK.search(said)))
    )


def _plain(text: str) -> str:
    return " ".join(words(text))
