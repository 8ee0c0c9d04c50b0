"""Reads what an utterance is after. It looks only at the words, so capitals and punctuation change nothing."""

import re
from collections.abc import Collection
from dataclasses import dataclass
from datetime import date
from enum import Enum
from itertools import groupby

from robotmem.learn.grammar.lexicon import is_common, is_proper
from robotmem.protocol.shapes import Channel
from robotmem.text.dates import Period, find_period, without_time
from robotmem.text.terms import FILLERS, sound, terms, terms_of, words
from robotmem.text.traits import is_pleasantry, opens_command, opens_question

# Beyond this an utterance is a monologue, and its end is what the robot must answer.
MOST_WORDS = 120
MOST_TERMS = 24


class Intent(Enum):
    RECALL = "recall"
    """Asks about the past or about their own life, so "I don't know" is a possible answer."""
    ADVICE = "advice"
    """Wants a suggestion, which should fit their tastes."""
    QUESTION = "question"
    """Asks something that may be general knowledge."""
    TALK = "talk"
    CHATTER = "chatter"
    """A greeting, an acknowledgement or a command."""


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
    """The speakers that it names."""
    about_robot: bool
    about_asking: bool
    """Asks what they asked before."""
    period: Period | None
    channel: Channel | None
    asks_when: bool
    refers_back: bool
    one_occasion: bool
    past_tense: bool
    earlier: bool
    """Asks how things were before they changed."""


_WH = r"(?:what|where|when|who|whom|whose|why|how|which)(?:'?s)?"
_SAY = r"(?:say|said|tell|told|telling|mention\w*|talk\w*|spoke|speak\w*|chat\w*|discuss\w*|ask\w*)"
_REMEMBERING = re.compile(
    r"\b(?:(?:you|u)(?: \w+)? (?:remember|recall|forget|forgot|forgotten)"
    r"|(?<!n't )(?<!not )remember (?:when|how|what|where|who|the|my|our)"
    r"|remember that (?:time|day|night|one)|remind me (?:what|where|when|who|how|why|which|of|about)"
    r"|(?:you know|tell me|you tell me)(?: \w+){0,2} (?:about )?(?:me|my|our|myself)"
    rf"|i (?:forget|forgot|can'?t remember|don'?t remember) {_WH})\b"
)
_FRAME = re.compile(
    r"\b(?:(?:(?:do|did|can|could) )?(?:you )?(?:still )?(?:remember|recall)(?: when| that time| the time"
    r"| that day| how)?"
    r"|remind me(?: of| about)?|(?:what )?do you know(?: anything)?(?: about)?|(?:can you )?tell me(?: about)?"
    r"|(?:may|can) i ask"
    rf"|(?:did |have )?(?:i|we)(?: ever| just| were| was)? {_SAY}(?: to)?(?: you)?(?: about)?)\b"
)
_ADVICE = re.compile(
    r"\b(?:(?<!did you )(?:recommend|suggest)(?:ations?|ions?)?|advi[cs]e|tips?|ideas|options"
    r"|(?:should|shall) (?:i|we)|(?:i|we) should|(?:what|where|how|which)(?: \w+){0,3} (?:can|could|do) (?:i"
    r"|we) (?!have|live|like|love|work|go to)"
    r"(?:\w+ly )?(?:do|get|find|buy|make|try|cook|eat|watch|read|play|go|visit|learn|improve|start|use|wear)"
    r"|help me|(?:i'?m|i am) (?:looking for|planning|considering|thinking (?:of|about))"
    rf"|{_WH}(?: is| are| would be)? (?:some|a good|the best|a great|a nice|a fun))\b"
)
_SOMETHING = re.compile(r"\b(?:some|something|anything|a|an|favou?rite)\b")
_EMBEDDED_QUESTION = re.compile(
    rf"(?:^(?:\w+ ){{0,3}}|\b(?:and|but|so) ){_WH}(?! an? | i )(?: [\w']+){{0,6}}? "
    rf"(?:did|do|does|was|were|is|are|am|has"
    rf"|have|had)\b|^(?:may|can) i ask"
)
_AUXILIARY = re.compile(r"(?:is|are|was|were|do|does|did|has|have|can|could|will|would)(?:n'?t)? (\w+)")
_OWN_LIFE = re.compile(
    r"\b(?:my|our|mine)\b|\b(?:did|do|am|was|were|have|had|are)(?:n'?t)? (?:i|we)\b|\b(?:i|we) \w+(?:ed|lt|ght)\b"
)
_POLITE_REQUEST = re.compile(
    r"^(?:\w+ )?(?:can|could|will|would|may|shall) (?:you|i|we)\b(?! ask)|\bdo you (?:like|want|think|mind)\b"
)
_ROBOTS_WORDS = re.compile(
    r"\b(?:did|didn'?t|have|had|were) you(?: \w+)? (?!(?:know|remember|forget|hear|see|get|got)\b)"
    r"(?:say|said|saying|tell|told|telling|suggest\w*|recommend\w*|mention\w*|promise\w*|advise\w*|ask\w*|call\w*|"
    r"teach|taught|sing|sung|read|explain\w*|mean|answer\w*|think|give|given|name\w*|pick\w*|choose|make|made)\b"
    r"|\byou (?:\w+ )?(?:said|told|suggested|recommended|mentioned|promised|advised|asked|taught|sang|explained"
    r"|gave|made up)\b"
    r"|\b(?:was|were) your (?:\w+ )?(?:advice|suggestions?|ideas?|answers?|recommendations?|tips?|jokes?|story)\b"
)
_ABOUT_ASKING = re.compile(r"\b(?:did i ask|i asked|was i asking|was my (?:last )?question)\b")
_ONE_OCCASION = re.compile(
    rf"\b(?:(?:that|the) (?:one )?(?:time|day|night|trip)|remember when) (?:when )?(?!(?:i|we) {_SAY})(?:i|we"
    rf"|my|at|in|with)\b"
)
_PRONOUN = re.compile(r"\b(?:he|she|him|her|his|they|them|their|it|its|there|those|that one|(?:that|this)$)\b")
_FOLLOW_UP = re.compile(r"^(?:and|what about|how about|what else|which one|why|how come|tell me more|then what)\b")
_PAST = re.compile(
    r"\b(?:did|was|were|had|been|ever|ago|remember (?:when|that time))\b|\b(?:has|have) \w+ \w+(?:ed|en|ne)\b"
)
_EARLIER = re.compile(r"\b(?:before|used? to|previous(?:ly)?|earlier|former(?:ly)?|old|originally|back then)\b")
_ASKS_WHEN = re.compile(
    r"\b(?:^when|when (?:did|was|were|is|are|do|does|will)|how long|(?:what|which) (?:year|month|day|date))\b"
)
_CHANNELS: dict[Channel, re.Pattern[str]] = {
    "text": re.compile(
        r"\b(?:(?:my|that|last) (?:texts?|messages?)|i (?:just )?(?:sent|texted|messaged|wrote you)|did i text)\b"
    ),
    "phone": re.compile(r"\b(?:on the phone|(?:my|our|that|last) (?:phone )?call|i (?:called|rang|phoned) you)\b"),
}
# Words that say that something is being asked for, and not what.
_OF_ASKING = frozenset(terms("remember recall remind mention say tell talk ask kind type sort thing time happen"))
_OF_CHANNELS = frozenset(terms("text message sent wrote phone call rang see get read last"))


def normalise(text: str) -> str:
    """The words less fillers and stutters. A partial transcript and the final one agree on this."""
    return " ".join([word for word, _ in groupby(words(text[-20 * MOST_WORDS :])) if word not in FILLERS][-MOST_WORDS:])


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
    about_robot = bool(_ROBOTS_WORDS.search(spoken))
    intent = intent or _intent(spoken, bool(named), about_robot)
    period = find_period(spoken, today) if intent in (Intent.RECALL, Intent.QUESTION) else None
    channel = next((name for name, pattern in _CHANNELS.items() if pattern.search(spoken)), None)

    topic = without_time(spoken) if period else spoken
    tokens = (_FRAME.sub("", topic) if intent is Intent.RECALL else topic).split()
    content = [word for word in tokens if _bare(word) not in speakers]
    unwanted = (_OF_ASKING if intent is Intent.RECALL else frozenset()) | (_OF_CHANNELS if channel else frozenset())
    found = tuple(term for term in dict.fromkeys(terms_of(content)) if term not in unwanted)[-MOST_TERMS:]
    return Query(
        spoken=spoken,
        gist=" ".join(_as_speaker(word) if _bare(word) in named else word for word in tokens) or spoken,
        intent=intent,
        terms=found,
        names=tuple(
            (term, sound(_bare(word)))
            for word in dict.fromkeys(content)
            if word.isalpha() or "'" in word
            if not is_common(_bare(word))
            for term in terms_of([word])
            if term in found
        ),
        speakers=named,
        about_robot=about_robot,
        about_asking=bool(_ABOUT_ASKING.search(spoken)),
        period=period,
        channel=channel,
        asks_when=bool(_ASKS_WHEN.search(spoken)),
        refers_back=not named and len(found) <= 3 and bool(_PRONOUN.search(spoken) or _FOLLOW_UP.match(spoken)),
        one_occasion=bool(_ONE_OCCASION.search(spoken)),
        past_tense=bool(_PAST.search(spoken)),
        earlier=bool(_EARLIER.search(spoken)),
    )


def continues(query: Query) -> bool:
    """Whether it only extends the last question, as "and her brother?" does."""
    return query.refers_back and bool(_FOLLOW_UP.match(query.spoken) or query.intent is Intent.QUESTION)


def _intent(spoken: str, names_speaker: bool, about_robot: bool) -> Intent:
    asks = opens_question(spoken) or _opens_with_verb_and_name(spoken) or bool(_EMBEDDED_QUESTION.search(spoken))
    if _REMEMBERING.search(spoken) or (asks and (about_robot or names_speaker)):
        return Intent.RECALL
    if _ADVICE.search(spoken):
        return Intent.ADVICE
    if opens_command(spoken):
        return Intent.RECALL if about_robot else Intent.ADVICE if _SOMETHING.search(spoken) else Intent.CHATTER
    if asks:
        own_life = _OWN_LIFE.search(spoken) and not _POLITE_REQUEST.search(spoken)
        return Intent.RECALL if own_life else Intent.QUESTION
    return Intent.CHATTER if is_pleasantry(terms(spoken)) and spoken.count(" ") < 5 else Intent.TALK


def _opens_with_verb_and_name(spoken: str) -> bool:
    opening = _AUXILIARY.match(spoken)
    return opening is not None and (is_proper(opening[1]) or not is_common(opening[1]))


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
