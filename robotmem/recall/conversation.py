"""What recall carries from one turn to the next. The values never change, so an answer can be prepared and dropped."""

from collections.abc import Container, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple, Self

from robotmem.store.vectors import Vector

# Only this many earlier lines shape a query, so that no topic outstays the talk of it.
WINDOW_LINES = 6
# The working set halves at each turn, and lets go of what falls below this: a topic lingers for two turns.
FADE = 0.5
FAINTEST = 0.2
MOST_OFFERS_COUNTED = 64


class Said(NamedTuple):
    """An earlier line of the conversation."""

    by_robot: bool
    text: str
    at: float = 0.0
    row: int = 0
    vector: Vector | None = None


class Offer(NamedTuple):
    """A memory that was lately put before the robot."""

    row: int
    id: str
    text: str


@dataclass(frozen=True, repr=False, eq=False)
class Conversation:
    at: float = 0.0
    """Of the last utterance."""
    utterances: tuple[Said, ...] = ()
    """The last few that `context` was asked about. They may not have been observed yet."""
    asked: bool = False
    """Whether the last utterance asked for a memory."""
    working_set: Mapping[int, float] = field(default_factory=dict)
    """From row to activation."""
    times_offered: Mapping[int, int] = field(default_factory=dict)
    """How often each turn, or what was learned from it, has been offered unasked."""
    offers: tuple[Offer, ...] = ()
    occasions: tuple[int, ...] = ()
    """After `ambiguous`, the rows among which the next detail chooses."""

    def faded(self, refreshed: Sequence[int]) -> dict[int, float]:
        kept = {row: level * FADE for row, level in self.working_set.items() if level * FADE >= FAINTEST}
        return kept | {row: FADE - 0.01 * place for place, row in enumerate(refreshed[:5])}

    def counting(self, anchors: Sequence[int]) -> dict[int, int]:
        counts = {row: count for row, count in self.times_offered.items() if row not in anchors}
        counts |= {row: self.times_offered.get(row, 0) + 1 for row in anchors}
        return dict(list(counts.items())[-MOST_OFFERS_COUNTED:])

    def reminded_of(self, rows: Sequence[int]) -> Self:
        """Adds rows for the next turn only, behind those that are there."""
        return replace(self, working_set={**dict.fromkeys(rows, FAINTEST), **self.working_set})

    def without_words(self, erased: Container[int]) -> Self:
        return replace(self, utterances=(), offers=tuple(offer for offer in self.offers if offer.row not in erased))
