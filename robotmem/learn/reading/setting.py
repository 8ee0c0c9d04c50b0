"""What goes into the reading of a turn, and what comes out."""

from collections.abc import Container, Sequence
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


@dataclass(frozen=True, repr=False)
class Guess:
    """A claim that is made only if the meaning of its clause bears it out."""

    clause: str
    claim: Claim
    instead_of: Claim | None = None


@dataclass(repr=False)
class Reading:
    claims: list[Claim] = field(default_factory=list)
    guesses: list[Guess] = field(default_factory=list)
    private: bool = False
    hides_previous: bool = False
    """As in "that's a secret"."""
    retracts_previous: bool = False
    """As in "just kidding"."""
    open_answer: bool = False
    """It seems to answer the robot's last question, but the grammar cannot join the two."""

    def claims_given(self, lasting: Container[str]) -> list[Claim]:
        """With the guesses at these clauses. The other claims keep their places, from which their ids are made."""
        borne_out = [guess for guess in self.guesses if guess.clause in lasting]
        replacing = {guess.instead_of: guess.claim for guess in borne_out}
        added = [guess.claim for guess in borne_out if not guess.instead_of]
        return [replacing.get(claim, claim) for claim in self.claims] + added
