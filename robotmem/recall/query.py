"""Reads what to search for. Only the words count, so capitals and punctuation change nothing."""

import re
from collections.abc import Collection
from dataclasses import dataclass
from datetime import date

from robotmem.learn.grammar.lexicon import is_common
from robotmem.protocol.shapes import Channel
from robotmem.recall.intent import SAY, Intent, intent_of, is_about_robot, is_personal, may_be_name, normalise, pattern
from robotmem.text.dates import Period, find_period, without_time
from robotmem.text.terms import sound, terms, terms_of

MOST_TERMS = 24


@dataclass(frozen=True, repr=False)
class Query:
    spoken: str
    gist: str
    """What to embed: the utterance without its frame, in the voice of whoever it is about."""
    intent: Intent
    terms: tuple[str, ...]
    names: tuple[tuple[str, str | None], ...]
    """The terms that are not ordinary words, each with its sound."""
    speakers: tuple[str, ...]
    """The speakers that it asks about."""
    about_robot: bool
    period: Period | None
    channel: Channel | None
    refers_back: bool
    one_occasion: bool
    past_tense: bool
    asks_when: bool
    earlier: bool
    """Asks how things were before they changed."""

    @property
    def is_open(self) -> bool:
        """Whether it asks for memories without saying of what, as "what did we do yesterday?" does."""
        return self.intent is Intent.RECALL and not self.terms and not self.refers_back

    @property
    def is_overview(self) -> bool:
        return bool(_OVERVIEW.search(self.spoken))

    @property
    def is_personal(self) -> bool:
        return is_personal(self.spoken)

    @property
    def is_about_asking(self) -> bool:
        return bool(_ABOUT_ASKING.search(self.spoken))

    @property
    def continues(self) -> bool:
        """Whether it only extends the last question, as "and her brother?" does."""
        return self.refers_back and bool(_FOLLOW_UP.match(self.spoken))


_FRAME = pattern(
    r"(?:(?:do|did|can|could) )?(?:you )?(?:still )?(?:(?:re)?member|recall)"
    r"(?: when| that time| the time| that day| how)?",
    r"remind me(?: of| about)?|(?:what )?(?:do )?you know(?: anything)?(?: about)?",
    r"(?:can you )?tell me(?: everything)?(?: about)?|^guess|(?:may|can) i ask",
    rf"(?:did |have )?(?:i|we)(?: ever| just| were| was)? {SAY}(?: to)?(?: you)?(?: about)?",
)
_ONE_OCCASION = pattern(
    r"that (?:one )?(?:time|day|night)",
    r"the (?:one )?(?:time|day|night) (?:when |that )?(?:i|we|my|at)",
    r"(?:(?:re)?member|recall|happened) when",
    r"(?:(?:re)?member|recall) (?:us |me )?\w+ing",
    r"(?:(?:re)?member|recall) (?:our|my|that) (?:trip|visit)",
)
_PRONOUN = pattern(r"he|she|him|her|his|they|them|their|it|its|there|those|that one|(?:that|this)$")
_FOLLOW_UP = pattern(r"and|what about|how about|what else|which one|why$|how come|tell me more|then what")
_PAST = pattern(r"did|was|were|had|been|ever|ago|happened", r"(?:has|have) \w+ \w+(?:ed|en|ne)")
_EARLIER = pattern(r"before|used? to|previous(?:ly)?|earlier|former(?:ly)?|(?<!how )old|originally|back then")
_ASKS_WHEN = pattern(r"^when|when (?:did|was|were|is|are|do|does|will)|how long|(?:what|which) (?:year|month|day|date)")
_ABOUT_ASKING = pattern(r"did i ask|i asked|was i asking|was my (?:last )?question")
_OVERVIEW = pattern(r"about (?:me|myself|us)|(?:know|remember) me|who (?:am i|i am)|what do you (?:know|remember)")
_OF_TALKING = re.compile(rf"\b(?:i|we) {SAY}")
_CHANNELS: dict[Channel, re.Pattern[str]] = {
    "text": pattern(
        r"(?:my|that|the|last) (?:texts?|messages?)",
        r"i (?:just )?(?:sent|send|texted|messaged|(?:wrote|text|message) you)",
        r"did you (?:read|get|receive) (?:it|that)",
    ),
    "phone": pattern(r"on the phone|(?:my|our|that|last) (?:phone )?call|i (?:just )?(?:called|rang|phoned) you"),
}
# Words that say that something is being asked for, and not what.
_OF_ASKING = frozenset(terms("remember recall remind mention say tell talk ask kind type sort thing time happen last"))
_OF_CHANNELS = frozenset(terms("text message sent wrote phone call rang see get read receive"))
_OF_OCCASIONS = frozenset(terms("go get trip visit day night one"))


def prepare_to_read() -> None:
    """Loads the word list, which the first query would otherwise wait for."""
    is_common("")


def read_search(text: str, today: date, speakers: Collection[str]) -> Query:
    """Whatever its form, a search asks for memories."""
    query = read_query(text, today, speakers)
    return query if query.intent in (Intent.RECALL, Intent.ADVICE) else read_query(text, today, speakers, Intent.RECALL)


def read_query(text: str, today: date, speakers: Collection[str], intent: Intent | None = None) -> Query:
    """`speakers` are the lower-case first names of those who talk in this store."""
    spoken = normalise(text)
    named = _named(spoken, speakers)
    intent = intent or intent_of(spoken, bool(named))
    channel = next((name for name, cue in _CHANNELS.items() if cue.search(spoken)), None)
    if channel and intent is Intent.QUESTION:
        intent = Intent.RECALL
    asks = intent in (Intent.RECALL, Intent.QUESTION)
    period = find_period(spoken, today) if asks else None
    one_occasion = asks and bool(_ONE_OCCASION.search(spoken)) and not _OF_TALKING.search(spoken)

    topic = without_time(spoken) if period else spoken
    tokens = (_FRAME.sub("", topic) if intent is Intent.RECALL else topic).split()
    content = [word for word in tokens if _bare(word) not in speakers]
    framing = [(_OF_ASKING, intent is Intent.RECALL), (_OF_CHANNELS, channel), (_OF_OCCASIONS, one_occasion)]
    unwanted = {term for frame, applies in framing if applies for term in frame}
    found = tuple(term for term in dict.fromkeys(terms_of(content)) if term not in unwanted)[-MOST_TERMS:]
    names = {term: sound(word) for word in map(_bare, content) if may_be_name(word) for term in terms_of([word])}
    points_back = len(found) <= 3 and not (named or channel) and (_PRONOUN.search(spoken) or _FOLLOW_UP.match(spoken))
    return Query(
        spoken=spoken,
        gist=" ".join(_as_speaker(word) if _bare(word) in speakers else word for word in tokens) or spoken,
        intent=intent if found or points_back or intent in (Intent.RECALL, Intent.ADVICE) else Intent.CHATTER,
        terms=found,
        names=tuple((term, key) for term, key in names.items() if term in found),
        speakers=named,
        about_robot=asks and is_about_robot(spoken),
        period=period,
        channel=channel,
        refers_back=bool(points_back),
        one_occasion=one_occasion,
        past_tense=one_occasion or bool(_PAST.search(spoken)),
        asks_when=bool(_ASKS_WHEN.search(spoken)),
        earlier=bool(_EARLIER.search(spoken)),
    )


def _named(spoken: str, speakers: Collection[str]) -> tuple[str, ...]:
    """A name at either end of a sentence that has an "I" or a "you" in it only addresses someone."""
    tokens = spoken.split()
    if {"i", "my", "me", "you", "we"}.intersection(tokens):
        tokens = tokens[2 if tokens[0] in ("hey", "hi", "ok", "okay") else 1 : -1]
    return tuple(dict.fromkeys(name for name in map(_bare, tokens) if name in speakers))


def _bare(word: str) -> str:
    return word.partition("'")[0]


def _as_speaker(word: str) -> str:
    return "my" if "'" in word else "i"
