"""Splits text into sentences of tagged words, with contractions spelled out and hesitations removed."""

import re
from collections.abc import Container, Iterable, Iterator, Sequence
from dataclasses import dataclass

from robotmem.learn.grammar import lexicon
from robotmem.learn.grammar.lexicon import Tag
from robotmem.learn.vocabulary import CALENDAR, RELATIONS, TIME_NOUNS, TITLES
from robotmem.text.terms import FILLERS, stem

NOMINAL = frozenset({Tag.NOUN, Tag.PLURAL, Tag.ADJECTIVE, Tag.NUMBER, Tag.QUOTE})


@dataclass(slots=True, repr=False, eq=False)
class Word:
    text: str
    low: str
    stem: str
    tag: Tag
    is_name: bool = False


Words = Sequence[Word]


@dataclass(repr=False)
class Sentence:
    words: list[Word]
    asks: bool
    """It ends with a question mark."""


def _table(entries: str) -> dict[str, list[str]]:
    pairs = (entry.split("=") for entry in entries.split(","))
    return {form: meaning.split() for forms, meaning in pairs for form in forms.split()}


_SPELLED_OUT = _table(
    """im iam=i am, ive=i have, youre=you are, theyre=they are, weve=we have, hes=he 's, shes=she 's, thats=that 's,
    whats=what 's, theres=there 's, lets let's=let us, cant can't cannot=can not, wont won't=will not,
    shan't=shall not, aint ain't=am not, dont=do not, doesnt=does not, didnt=did not, isnt=is not, arent=are not,
    wasnt=was not, havent=have not, hasnt=has not, couldnt=could not, wouldnt=would not, gonna=going to, wanna=want to,
    gotta=have to, dunno=do not know, idk=i do not know, imma=i am going to, cos coz cuz bc=because, u ya=you, ur=your,
    r=are, luv=love, fav fave=favourite, pls plz=please, tmrw tmr=tomorrow, bday=birthday, jk=just kidding, &=and"""
)
_CLITICS = {"n't": "not", "'m": "am", "'re": "are", "'ve": "have", "'ll": "will", "'d": "would", "'s": "'s"}
_CLITIC = re.compile(rf"(.+?)({'|'.join(_CLITICS)})", re.I)
_VERB_STEMS = _table("am is are was were been being=be, has had having=have, does did done doing=do")
_TYPOGRAPHY = str.maketrans("’‘“”—–…", "''\"\",,.")
_LOST_APOSTROPHE = re.compile(r"\b((?:do|does|did|is|was|have|ca|wo)n(?= t\b)|i(?= (?:m|ve|ll)\b)) ", re.I)
_SPLIT_CONTRACTION = re.compile(r"(?<=\w) ?' ?(?=(?:m|s|t|d|ve|ll|re)\b)| (?=n't\b)", re.I)
_ITS = re.compile(r"\bits(?= (?:an?|the|my|not|so|just|really|very|called|been|too|on|in|\w+ing)\b)", re.I)
_SLIP = re.compile(r"\b\w+,? (?:no,? wait|wait,? no|no,? sorry|(?:sorry,? |no,? )?i meant?),? (?=\w+\W*$)", re.I)
_COMPOUND = re.compile(r"(?<=left) (?=handed)|(?<=right) (?=handed)|(?<=self) (?=employed)", re.I)
_LOST_CLITIC = re.compile(r"\b(?:i(?=d (?:like|love|rather|say)\b)|^i(?=ll be\b))", re.I)
_LOST_AM = re.compile(
    r"(?:^|(?<=[,.!] ))i (?=(?:really |also |just )?(?:an?|into|from|(?!\w*thing)\w*[aeiouy]\w*ing) )", re.I
)
_CLEFT = re.compile(r"\bwhat (i (?:really )?(?:like|love|enjoy|hate))(?: most| best)? is(?! that| how| when)\b", re.I)
_EMPHASIS = re.compile(r"(?<=\bi) (?:myself|for one)\b", re.I)
_TOKEN = re.compile(
    r"""(?P<quote>"[^"]{1,400}"|(?<!\w)'(?=\w)(?:[^']|(?<=\w)'(?=\w)){2,200}'(?!\w))
    |(?P<word>\b(?:mrs?|ms|dr|st)\.|&
        |[$£€]?\w+(?:(?:[-'@/+]|(?<=\d)[.:,](?=\d)|\.(?=com\b|org\b))\w+)*(?:(?<=s)'|[%+#]+)?)
    |(?P<end>[.!?]+|[\n;\[\]])|(?P<pause>[,:()]|-+)""",
    re.I | re.X,
)
_ASIDE = re.compile(
    r"\b(?:by the way|to be honest|of course|in fact|for real|in real life|guess what|you know what)\b"
    r"|(?<!do )(?<!did )(?<!don't )(?<!if )\byou know(?= ?,| i\b| my\b|[.!]|$)|, like,",
    re.I,
)
_ONLY_PEOPLE = frozenset("likes loves hates lives owns owes wants speaks teaches plays studies enjoys".split())
_GRADED = (Tag.ADJECTIVE, Tag.PAST, Tag.ADVERB)
_NEVER_OWNS = frozenset("he she it that there here what who where when how why everyone everything".split())


def sentences(text: str, names: Container[str] = ()) -> Iterator[Sentence]:
    """`names` are the lower-case words that are already known to be names."""
    text = _mended(text)
    cased = not text.isupper() and not text.istitle()
    words: list[Word] = []
    for token in _TOKEN.finditer(text.lower() if text.isupper() else text):
        if token["word"]:
            _append(words, token["word"])
        elif token["quote"]:
            words.append(Word(token[0], token[0].lower(), token[0].lower(), Tag.QUOTE))
        elif token["pause"] and words and words[-1].tag is not Tag.PAUSE:
            words.append(word(","))
        elif token["end"] and words:
            yield Sentence(_in_context(words, names, cased), "?" in token["end"])
            words = []
    if words:
        yield Sentence(_in_context(words, names, cased), asks=False)


def _mended(text: str) -> str:
    """Mends "don t", "do n't" and "i a nurse", and slips such as "Monday, I mean Friday"."""
    text = _SLIP.sub("", _ITS.sub("it's", text))
    text = _SPLIT_CONTRACTION.sub(lambda split: split[0].strip(), text.translate(_TYPOGRAPHY))
    text = _CLEFT.sub(r"\1", text)
    text = _LOST_AM.sub("I am ", _LOST_CLITIC.sub("I'", _EMPHASIS.sub("", text)))
    return _ASIDE.sub(",", _COMPOUND.sub("-", _LOST_APOSTROPHE.sub(r"\1'", text)))


def word(text: str) -> Word:
    low = text.lower().rstrip(".")
    tag = Tag.PAUSE if low == "," else Tag.OWNS if low == "'s" else lexicon.tag_of(low)
    return Word(text, low, _VERB_STEMS[low][0] if low in _VERB_STEMS else stem(low), tag)


def phrase(text: str) -> list[Word]:
    return [word(part) for part in text.split()]


def spoken(words: Iterable[Word]) -> str:
    """In lower case with single spaces, for matching against a pattern."""
    return " ".join(word.low for word in words if word.tag is not Tag.PAUSE)


def written(words: Iterable[Word]) -> str:
    return re.sub(r" (?=,|'s\b)", "", " ".join(word.text for word in words)).strip(", ")


def matched(pattern: re.Pattern[str], words: Words) -> dict[str, Words] | None:
    """Matches the start of the words in lower case, and gives the words of each named group that took part."""
    text = " ".join(word.low.replace(" ", "_") for word in words)
    if not (match := pattern.match(text)):
        return None
    spans = {name: match.span(name) for name, found in match.groupdict().items() if found}
    return {
        name: words[text.count(" ", 0, start) : text.count(" ", 0, end) + 1] for name, (start, end) in spans.items()
    }


def mark_as_name(words: Words) -> None:
    """For words that only their place shows to be a name, as after "called"."""
    for one in words:
        if not lexicon.is_function_word(one.low) and one.tag not in (Tag.PAUSE, Tag.QUOTE):
            one.is_name, one.tag, one.text = True, Tag.NOUN, one.text[0].upper() + one.text[1:]


def _append(words: list[Word], text: str) -> None:
    low = text.lower()
    if low in _SPELLED_OUT:
        parts = _SPELLED_OUT[low]
    elif "'" in low and (contraction := _CLITIC.fullmatch(text)):
        parts = [contraction[1], _CLITICS[contraction[2].lower()]]
    else:
        parts = [text[:-1], "'s"] if low.endswith("'") else [text]
    if low in FILLERS and text != "ER":
        return
    words += map(word, parts)
    # A speaker who restarts says one to three words twice: "I I have", "my dog my dog is".
    for length in (1, 2, 3):
        twice = len(words) >= 2 * length and words[-1].low == words[-1 - length].low
        opens = twice and words[-length].tag in (Tag.PRONOUN, Tag.DETERMINER, Tag.CONJUNCTION)
        if opens and spoken(words[-2 * length : -length]) == spoken(words[-length:]):
            del words[-length:]


def _in_context(words: list[Word], names: Container[str], cased: bool) -> list[Word]:
    edge = word(",")
    for place, current in enumerate(words):
        before, after = words[place - 1] if place else edge, words[place + 1 : place + 4] or [edge]
        if current.low == "'s":
            words[place] = _meaning_of_s(words[max(0, place - 3) : place] or [edge], after)
        elif _is_name(current, before, after[0], names, cased and place > 0):
            current.is_name, current.tag = True, Tag.NOUN
            current.text = current.text[0].upper() + current.text[1:]
        else:
            words[place] = _retagged(current, before, after)
    return words


def _meaning_of_s(owner: Words, after: Words) -> Word:
    before = owner[-1]
    if after[0].low in ("got", "been", "had"):
        return word("has")
    if before.low in _NEVER_OWNS:
        return word("is")
    if any(word.low in ("at", "to") for word in owner):  # "at my aunt's"
        return word("'s")
    nouns_follow = any(word.tag in (Tag.NOUN, Tag.PLURAL, Tag.AUXILIARY) for word in after[:2])
    if after[0].tag in (Tag.DETERMINER, Tag.NOT, Tag.ADVERB, Tag.PREPOSITION) or after[0].low in ("called", "named"):
        return word("is")
    if before.low == "name" or (after[0].tag is not Tag.PAUSE and after[0].low != "name" and not nouns_follow):
        return word("is") if after[0].tag not in (Tag.BASE, Tag.THIRD) else word("'s")
    return word("'s")


def _is_name(current: Word, before: Word, after: Word, names: Container[str], trust_capital: bool) -> bool:
    low = current.low
    if low in CALENDAR or not low[0].isalpha() or current.tag is Tag.QUOTE:
        return False
    if lexicon.is_function_word(low):
        return trust_capital and low in ("will", "may") and current.text.istitle()
    if current.text[0].isupper() and trust_capital and before.tag is not Tag.PAUSE:
        return current.stem not in RELATIONS and not (current.text.isupper() and lexicon.is_common(low))
    if current.stem in RELATIONS or current.stem in TITLES:
        return False
    if not lexicon.is_common(low):
        introduced = before.stem in RELATIONS or before.stem in TITLES or before.low in ("called", "named")
        capital = current.text[0].isupper() and current.tag is Tag.NOUN
        return (
            low in names
            or capital
            or (introduced and current.tag is Tag.NOUN)
            or (len(low) > 2 and lexicon.is_proper(low) and before.tag is not Tag.DETERMINER)
        )
    if current.text[0].isupper():
        return low in names or (current.tag in NOMINAL and after.low in _ONLY_PEOPLE)
    return before.low == "named" or (low in names and before.stem in RELATIONS)


def _retagged(current: Word, before: Word, after: Words) -> Word:
    following = after[0]
    if current.low == "would" and following.low in ("been", "better"):
        return word("had")
    if current.low == "cause" and following.tag in (Tag.PRONOUN, Tag.DETERMINER) and before.tag is not Tag.MODAL:
        return word("because")
    if current.low == "however" or (current.low == "well" and before.low == "as"):
        current.tag = Tag.CONJUNCTION if current.low == "however" else Tag.ADVERB
    elif current.low == "no" and following.low == "longer":
        current.tag = Tag.NOT
    elif current.low == "no" and before.tag in (Tag.PAUSE, Tag.INTERJECTION) and following.low != "one":
        current.tag = Tag.INTERJECTION
    elif current.low == "so" and (
        before.tag is Tag.AUXILIARY or (following.tag in _GRADED and before.tag is not Tag.PAUSE)
    ):
        current.tag = Tag.ADVERB
    elif current.low in ("kind", "sort") and following.low == "of" and before.tag in (Tag.PRONOUN, Tag.AUXILIARY):
        current.tag = following.tag = Tag.ADVERB
    elif current.low in ("last", "next", "this", "every") and following.stem in TIME_NOUNS:
        if before.tag is not Tag.DETERMINER:
            current.tag = following.tag = Tag.ADVERB
    elif before.tag is Tag.OWNS or before.low in ("a", "an", "the", "my", "our", "your", "his", "their"):
        if current.tag in (Tag.BASE, Tag.THIRD, Tag.GERUND, Tag.MODAL):
            current.tag = Tag.PLURAL if current.tag is Tag.THIRD else Tag.NOUN
        elif current.tag in (Tag.PAST, Tag.ADVERB):
            current.tag = Tag.ADJECTIVE
    return current
