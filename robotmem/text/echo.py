"""Whether a reply repeats what was said. The hub uses this too, so it must stay free of heavy imports."""

from robotmem.text.terms import terms


def repeats(reply: str, said: str) -> bool:
    """True if the reply holds at least half of the telling words."""
    telling = set(terms(said))
    return bool(telling) and 2 * len(telling.intersection(terms(reply))) >= len(telling)
