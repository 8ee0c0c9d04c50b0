"""What goes into the reading of a turn, and what comes out."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import date
from functools import cached_property
from typing import NamedTuple

from robotmem.text.claims import Claim, Mention


class Earlier(NamedTuple):
    """A turn that came before, in the same conversation."""

    id: str
    by_person: bool
    text: str


@dataclass(frozen=True, repr=False)
class Setting:
    speaker: str
    day: date
    """The speaker's local day."""
    listener: str = "the robot"
    earlier: Sequence[Earlier] = ()
    """Oldest first."""
    known: Sequence[Mention] = ()
    """The names that have been met before."""

    @cached_property
    def names(self) -> frozenset[str]:
        return frozenset(mention.key for mention in self.known)


@dataclass(repr=False)
class Reading:
    claims: list[Claim] = field(default_factory=list)
    private: bool = False
    hides_previous: bool = False
    """As in "that's a secret"."""
    retracts_previous: bool = False
    """As in "just kidding"."""
    open_answer: bool = False
    """It seems to answer the robot's last question, but the grammar cannot join the two."""
