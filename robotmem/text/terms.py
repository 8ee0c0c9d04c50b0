"""Turns text into the terms of the keyword index. Terms are stored, so a change here needs a migration."""

import re
import unicodedata
from functools import cache

import jellyfish
import Stemmer

SOUND_MARK = "~"

# Scripts that are written without spaces: Thai, kana, and the CJK ideographs.
_UNSPACED = "\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff"
_WORD = re.compile(rf"[{_UNSPACED}]+|(?:[^\W_{_UNSPACED}]|[\u0900-\u0963\u0966-\u0dff])+(?:'[a-z]+)?")
_IS_UNSPACED = re.compile(f"[{_UNSPACED}]")
_ACCENT = re.compile("[\u0300-\u036f]")
_CAPITALISED = re.compile(r"\b[A-Z][a-z]{2,}")
_VOWEL = re.compile("[aeiou]")
# In metaphone's letters: an opening vowel with any other, "sh" with "s", and "th" with "t".
_EASILY_CONFUSED = str.maketrans("EIOUX0", "AAAAST")
_LONGEST_TERM = 40

FILLERS = frozenset("ah eh er erm hm hmm mm mhm uh uhh uhm um umm".split())

STOP_WORDS = FILLERS | frozenset(
    """
    a about above after again against all also am an and another any anything are aren't arent as at be because been
    before being below between both but by can can't cannot cant could couldn't did didn't didnt do does doesn't
    doesnt doing don't dont down during each either else ever few for from further had hadn't has hasn't have haven't
    having he her here hers herself him himself his how i if im in into is isn't isnt it its itself ive just let me
    might more most much must my myself no nor not now of off oh ok okay on once only onto or other our ours ourselves
    out over own please quite really same shall she should shouldn't so some something such than that thats the their
    theirs them themselves then there these they this those through to too under until up upon us very was wasn't we
    were weren't what whats when where whether which while who whom whose why will with won't wont would wouldn't yeah
    yep yes yet you your youre yours yourself
    """.split()
)

# A stemmer only strips endings, so it cannot tell that these are forms of one word.
_IRREGULAR = {
    form: base
    for base, *forms in (
        entry.split()
        for entry in """
        become became, begin began begun, bite bitten, blow blew blown, break broke broken, bring brought,
        build built, buy bought, catch caught, child children kid kids, choose chose chosen, come came, dig dug,
        draw drew drawn, dream dreamt, drink drank drunk, drive drove driven, eat ate eaten, fall fell fallen,
        feed fed, feel felt, fight fought, find found, fly flew flown, foot feet, forget forgot forgotten,
        freeze froze frozen, get got gotten, give gave given, go went gone goes, goose geese, grow grew grown,
        hang hung, hear heard, hide hid hidden, hold held, keep kept, knife knives, know knew known, lead led,
        learn learnt, leave left, lend lent, lose lost, make made, man men, mean meant, meet met, mouse mice,
        pay paid, ride rode ridden, ring rang rung, run ran, say said, see saw seen, seek sought, sell sold,
        send sent, shake shook shaken, shoot shot, sing sang sung, sink sank sunk, sit sat, sleep slept,
        speak spoke spoken, spend spent, stand stood, steal stole stolen, stick stuck, sting stung, swim swam swum,
        take took taken, teach taught, tear tore torn, tell told, think thought, throw threw thrown, tooth teeth,
        understand understood, wake woke woken, wear wore worn, wife wives, win won, wolf wolves, woman women,
        write wrote written, mother mom mum mommy mummy mama, father dad daddy papa,
        grandmother grandma granny gran nana, grandfather grandpa granddad grandad, color colour colours,
        favorite favourite favourites fave fav, neighbor neighbour neighbours, gray grey,
        photo pic pics picture pictures
        """.split(",")
    )
    for form in forms
}


def words(text: str) -> list[str]:
    """Lower-case words without accents or punctuation."""
    return _WORD.findall(_plain(text).casefold())


def terms(text: str) -> list[str]:
    """The stems of the words that carry meaning, in order."""
    return terms_of(words(text))


def terms_of(tokens: list[str]) -> list[str]:
    found: list[str] = []
    for word in tokens:
        if not word.isascii() and _IS_UNSPACED.match(word):
            found += [word[start : start + 2] for start in range(max(1, len(word) - 1))]
        elif word not in STOP_WORDS and (bare := word.partition("'")[0]) not in STOP_WORDS:
            found.append(stem(bare if len(bare) > 1 else word.replace("'", "")))
    return found


def stem(word: str) -> str:
    return str(_stemmer().stemWord(_IRREGULAR.get(word, word[:_LONGEST_TERM])))


def sound(word: str) -> str | None:
    """A key that the spellings of one name share: its consonant sounds and its first vowel."""
    word = word[:1] + word[1:_LONGEST_TERM].replace("y", "i")
    vowel = _VOWEL.search(word)
    if not vowel or len(word) < 3 or not (word.isascii() and word.isalpha()):
        return None
    return f"{SOUND_MARK}{jellyfish.metaphone(word).translate(_EASILY_CONFUSED).lower()}{vowel[0]}"


def similar_sounds(key: str) -> list[str]:
    return [key[:-1] + vowel for vowel in "aeiou"]


def index_terms(text: str) -> str:
    """What the keyword index holds for a text: its terms, and the sounds of whatever may be a name."""
    tokens = words(text)
    # A recogniser may give no capitals, and then any word may be a name.
    names = tokens if text.islower() else map(str.lower, _CAPITALISED.findall(_plain(text)))
    sounds = {sound(name.partition("'")[0]) for name in names if name not in STOP_WORDS}
    return " ".join([*terms_of(tokens), *sorted(filter(None, sounds))])


def _plain(text: str) -> str:
    if text.isascii():
        return text
    return unicodedata.normalize("NFC", _ACCENT.sub("", unicodedata.normalize("NFKD", text))).replace("’", "'")


@cache
def _stemmer() -> Stemmer.Stemmer:
    # No cache of its own: that would keep forgotten words.
    return Stemmer.Stemmer("english", 0)
