"""When two facts are the same, and when one ends another."""

from dataclasses import dataclass

SPEAKER = "i"
ENDED = "ended"
"""The slot of a fact that says something is over, whatever verb that was told with: "I quit the choir"."""
NICKNAME = "the nickname"
SINGLE_VALUED = frozenset({"home", "region", "dwelling", "school", "grade", "job", "employer", "age", "origin", "name"})
SLOTS_A_MOVE_REPLACES = frozenset({"home", "region", "dwelling"})
# Within these, "a dog" covers "a big dog"; elsewhere, liking dogs says nothing of hot dogs.
_COVERING_SLOTS = frozenset({"have", "home", "school", "employer", "job"})


@dataclass(frozen=True, repr=False)
class Gist:
    """A fact without its wording. "I have two black cats" is (i, have, {black, cat}) with the count 2."""

    subject: str
    slot: str
    """An attribute such as `home`, or else the verb."""
    value: frozenset[str]
    """The stems of the object."""
    terms: frozenset[str] = frozenset()
    """The stems of the object and of all that qualifies it."""
    negated: bool = False
    count: int | None = None
    replaces: frozenset[str] = frozenset()
    """The slots that hold one value at a time, and now hold this one."""
    corrects: bool = False
    """It came with "actually" or the like."""

    @property
    def ends(self) -> bool:
        return self.slot == ENDED

    @property
    def is_attribute(self) -> bool:
        """Its slot is one that can hold a single value, such as `home` or `the favourite film`."""
        return self.slot in SINGLE_VALUED or self.slot.startswith(("the ", "plan "))


def repeats(one: Gist, other: Gist) -> bool:
    """They say the same, or one only adds detail."""
    if (one.subject, one.slot, one.negated) != (other.subject, other.slot, other.negated):
        return False
    if _counts_differ(one, other):
        return False
    if one.slot in one.replaces | other.replaces:
        return _nested(one.value, other.value)
    # "I do not swim" is more than "I do not swim in lakes", where "I swim" is less than "I swim in lakes".
    return one.value == other.value and (one.terms == other.terms if one.negated else _nested(one.terms, other.terms))


def contradicts(later: Gist, earlier: Gist) -> bool:
    if later.subject != earlier.subject:
        return False
    if later.ends:
        return _is_ended(earlier, later)
    if earlier.ends:
        return not later.negated and later.slot != "like" and _is_ended(later, earlier)
    if earlier.slot in later.replaces and not earlier.negated:
        return later.slot != earlier.slot or not _nested(later.value, earlier.value)
    if later.slot != earlier.slot:
        return False
    if later.negated != earlier.negated:
        denial, assertion = (later, earlier) if later.negated else (earlier, later)
        covers = denial.value <= assertion.value if denial.slot in _COVERING_SLOTS else denial.value == assertion.value
        return covers and denial.terms <= assertion.terms and (bool(denial.value) or not assertion.value)
    if later.negated or later.value != earlier.value:
        return False
    return _counts_differ(later, earlier) or (later.corrects and not _nested(later.terms, earlier.terms))


def _is_ended(fact: Gist, ending: Gist) -> bool:
    if fact.negated or fact.ends or fact.slot == "like":
        return False
    if ending.replaces:
        return fact.slot in ending.replaces and ending.value <= fact.terms
    return bool(ending.value) and ending.value <= fact.terms | {fact.slot}


def _nested(one: frozenset[str], other: frozenset[str]) -> bool:
    return one <= other or other <= one


def _counts_differ(one: Gist, other: Gist) -> bool:
    return None not in (one.count, other.count) and one.count != other.count
