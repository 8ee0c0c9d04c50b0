"""Clauses with no subject: commands, and remarks whose "I" goes without saying."""

import re

from robotmem.learn.grammar.clauses import Clause
from robotmem.learn.grammar.lexicon import Tag
from robotmem.learn.grammar.phrases import has_tag, has_word
from robotmem.learn.grammar.verbs import is_base, skip_adverbs, verbs_at
from robotmem.learn.grammar.words import NOMINAL, Word, Words, phrase, spoken, word
from robotmem.learn.vocabulary import FEELINGS, LIKING, pattern

_AFTER_I_AM = pattern(
    r"""(?:not )?(?:an? )?(?:big|huge|massive|lifelong|a) (?:\w+ )?fan; allergic to; (?:scared|afraid) of;
    \d+ years old; going to"""
)
# Nobody tells a robot to "live in Ohio" or to "have two kids".
_NO_COMMAND = pattern(
    r"""live (?:in|on an?|with my|near|alone); work (?:at|as|in|for|from|nights|retail|(?:full|part).time); am; can not;
    own (?:an?|my); (?:have|got) (?:(?:\d+|two|three|four) \w+|an? \w+ (?:called|named)); do not have (?:any|an?);
    want to (?:be an?|become); (?:teach|drive|sell) .*for (?:a living|work)"""
)
_OF_A_REPORT = ("really", "also", "always", "mostly")
_COMMANDS_IN_ANY_TENSE = frozenset({"let", "put", "set", "quit", "shut", "cut", "like", "enjoy"})
_OPENS_ANYWHERE = re.compile(r"let us|(?:tell|call) me|do not")


def with_implied_speaker(words: Words, place: int) -> Clause | None:
    """As people text: "went swimming", "been learning Welsh", "just walking the dog", "big fan of jazz"."""
    if words[place].tag is Tag.ADVERB and words[place].low not in _OF_A_REPORT:
        return None
    ahead = words[place : place + 12]
    helper = phrase(_missing_helper(ahead))
    verbs = verbs_at([*helper, *ahead], 0, word("I"))
    following = ahead[len(verbs.words) - len(helper) :] if verbs else ()
    if not verbs or not following or following[0].low == "me":  # whatever "made me proud" is not the speaker
        return None
    reports = verbs.tense in ("past", "perfect", "former") or verbs.main.stem in LIKING
    # Alone, "enjoy" may be a command and "loved" a feeling, but not after "really" or "do not".
    unclear = len(verbs.words) == 1 and (verbs.main.low in FEELINGS or verbs.main.low in _COMMANDS_IN_ANY_TENSE)
    if helper or (reports and not unclear) or _NO_COMMAND.match(spoken(ahead)):
        ahead[0].text = ahead[0].low
        return Clause("statement", [word("I")], verbs, implied=True, supplied=len(helper))
    return None


def _missing_helper(ahead: Words) -> str:
    if has_word(ahead[: skip_adverbs(ahead, 0) + 1], "been"):
        return "have"
    finite = [one for one in ahead[1:] if one.low != "be"]
    has_own_verb = has_tag(finite, Tag.AUXILIARY, Tag.MODAL, Tag.THIRD, Tag.PAST)
    return "am" if _AFTER_I_AM.match(spoken(ahead[:5])) or (ahead[0].tag is Tag.GERUND and not has_own_verb) else ""


def command_at(words: Words, place: int, fresh: bool, before: Word | None, in_list: bool) -> Clause | None:
    """`in_list` says that a verb after a comma would go on a list, as in "I like to read, write and hike"."""
    first, opener = words[place], before.low if before else ""
    announced = opener == "please" or (opener == "," and not in_list)
    plain = _OPENS_ANYWHERE.match(spoken(words[place : place + 2])) and opener not in (
        "to",
        "and",
        "who",
        "that",
        "not",
    )
    if not (fresh or announced or plain) or first.tag in (Tag.ADVERB, Tag.ADJECTIVE):
        return None
    verbs = verbs_at(words, place, word("you"))
    if not verbs or not is_base(verbs.main) or verbs.modal:
        return None
    objects = words[place + len(verbs.words) :]
    is_noun = first.tag is Tag.NOUN and (not objects or objects[0].tag in NOMINAL or objects[0].low == "here")
    return None if is_noun else Clause("command", verbs=verbs)
