"""Whether a reply repeats what was said. The hub uses this too, so it must stay free of heavy imports."""

import re
from collections.abc import Set

from robotmem.text.terms import terms

_NAME_OR_NUMBER = re.compile(r"(?<=[\w,] )[A-Z]\w+|\b\d{3,}\b")
_OF_THE_PERSON = re.compile(r"\byour?\b", re.I)
_SHORT_REMARK = 4


def repeats(reply: str, said: str, answers: bool = False, only_here: Set[str] = frozenset()) -> bool:
    """True if the reply holds half of the telling words, or any of them when it `answers` the turn directly.

    `only_here` are terms that the person has used nowhere else. The robot can have had those from this turn alone, so
    fewer of them give it away.
    """
    telling = set(terms(said))
    shared = telling.intersection(terms(reply))
    if not shared or answers or (2 * len(shared) >= len(telling) and len(shared) >= min(2, len(telling))):
        return bool(shared)
    if not (revealing := shared & only_here):
        return False
    names = terms(" ".join(_NAME_OR_NUMBER.findall(f"{said}. {reply}")))
    about_them = len(telling) <= _SHORT_REMARK and _OF_THE_PERSON.search(reply) is not None
    return len(revealing) > 1 or not revealing.isdisjoint(names) or about_them
