"""What is not to be told in company: secrets, and sensitive things that a person says of themselves or their own."""

import re
from collections.abc import Sequence

from robotmem.learn.reading.setting import Earlier
from robotmem.learn.vocabulary import either, forms, pattern
from robotmem.text.terms import words

TURNS_A_SECRET_SPANS = 2
LONGEST_BARE_REQUEST = 12

_NOT = either("don'?t; do not; never; not to; won'?t; can'?t; mustn'?t; not; haven'?t")
_ANYONE = either(r"any\w+; a soul; my; mum; mom; dad; him; her; them; people; the others; \w+ (?:that|about|i|but|yet)")
_SECRECY = pattern(
    rf"""{_NOT} (?:\w+ )?(?:tell|told|(?:mention|say) (?:this|it|that|anything) to) (?!me\b|you\b|if\b){_ANYONE};
    {_NOT} tell(?: \w+)?$; {_NOT} (?:share|repeat) (?:this|that|it);
    {_NOT} (?:let|want) \w+(?: \w+)? (?:to )?(?:know|find out);
    tell (?:no one|nobody); secret(?:ly|s)?(?! (?:agent|garden|santa|ingredient|level|passage|to));
    between (?:us|you and me); keep (?:this|it|that) (?:quiet|private|to yourself); in confidence; off the record;
    (?:is|it'?s|that'?s) (?:private|confidential|a surprise); (?:nobody|no one) (?:else )?(?:knows|(?:can|must) know);
    (?:doesn'?t|does not) know (?:yet|about (?:it|this)); surprise (?:party|present|gift)"""
)
# Most turns hold none of these, which spares them the pattern.
_SECRECY_CLUES = forms(
    """tell told mention say share repeat know knows find secret secrets secretly between keep confidence record private
    confidential surprise"""
)
# Allergies are left out on purpose: the robot needs them most when food is being shared.
_SENSITIVE_WORDS = forms(
    """disorder disease syndrome disabled cancer tumor tumour hiv adhd ocd ptsd bipolar dementia depressed depression
    anxiety arthritis seizure seizures therapist therapy psychiatrist psychologist counsellor counselor medication
    insulin miscarriage abortion ivf bedwetting rehab addict addiction alcoholic sober overdose abuse abused abusive
    bullied bullies bullying gay lesbian bisexual queer trans transgender nonbinary asexual sex affair muslim christian
    jewish hindu sikh buddhist catholic protestant mormon atheist agnostic mosque synagogue church democrat republican
    conservative socialist immigrant undocumented asylum refugee ethnicity debt debts owe owes salary arrested prison
    jail probation convicted stole password passcode"""
)
_SENSITIVE_ROOTS = tuple(
    """diagnos disabilit chemo diabet epilep asthma autis dyslexi schizo alzheimer anorexi bulimi antidepress pregnan
    suicid sexual divorc religio pray deport bankrupt evict shoplift""".split()
)
_SENSITIVE_PHRASES = pattern(
    r"""panic attacks?; my period; wet (?:the|my) bed; self harm\w*; (?:kill|hurt|cut)\w* myself; want to die;
    (?:hits|beats|touche[ds]) me; non binary; crush on; in love with; cheat\w* on; believe in god; vot\w+ for;
    (?:am|i'?m) (?:black|white|asian|latin[oa]|hispanic|mixed race); food (?:bank|stamps); my (?:pin|address);
    (?:card|account|security|passport|phone) number; (?:door|alarm|locker) code"""
)
_PERSONAL = forms("i i'm im i've me my myself we our us he she his her mum mom dad aunt uncle grandma grandpa")
_ANNOUNCES = pattern(r"(?:a|my|the) (?:\w+ )?secret$(?<!s a secret); if i tell you; promise")
_GOES_ON = re.compile(r"(?:and |but |because )?(?:he|she|they|it|his|her)\b")


def is_private(text: str, earlier: Sequence[Earlier] = ()) -> bool:
    said = words(text)
    general_question = text.rstrip().endswith("?") and _PERSONAL.isdisjoint(said)
    if _secrecy(said) or (_is_sensitive(said) and not general_question):
        return True
    recent = [words(turn.text) for turn in [turn for turn in earlier if turn.by_person][-TURNS_A_SECRET_SPANS:]]
    if recent and _GOES_ON.match(" ".join(said)) and (_secrecy(recent[-1]) or _is_sensitive(recent[-1])):
        return True
    return any(_secrecy(opening) and _ANNOUNCES.search(" ".join(opening)) for opening in recent)


def hides_previous(text: str) -> bool:
    """A bare "don't tell anyone" is about what was said just before."""
    said = words(text)
    secrecy = _secrecy(said) if len(said) <= LONGEST_BARE_REQUEST else None
    if not secrecy or _ANNOUNCES.search(secrecy.string):
        return False
    tells_it_here = re.search(r"\b(?:but|that|i) \w+ \w+", secrecy.string[secrecy.end() :])
    return not tells_it_here and (
        secrecy.start() < 16 or re.search(r"\b(?:that|this|it)\b", secrecy.string) is not None
    )


def _secrecy(said: list[str]) -> re.Match[str] | None:
    return None if _SECRECY_CLUES.isdisjoint(said) else _SECRECY.search(" ".join(said))


def _is_sensitive(said: list[str]) -> bool:
    listed = any(word in _SENSITIVE_WORDS or word.startswith(_SENSITIVE_ROOTS) for word in said)
    return listed or _SENSITIVE_PHRASES.search(" ".join(said)) is not None
