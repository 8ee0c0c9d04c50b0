"""What learning finds in a turn, and the store keeps."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from typing import Literal

from robotmem.protocol.shapes import LearnedKind
from robotmem.text.dates import Period
from robotmem.text.gist import Gist

EntityType = Literal["person", "pet", "place", "organisation", "thing"]

_KINSHIP_TITLE = re.compile(r"^(?:aunt|auntie|aunty|uncle|grand\w+|gran|granny|nan|nana) ")


@dataclass(frozen=True, repr=False)
class Mention:
    """A name in a claim."""

    name: str
    type: EntityType | None = None
    """None when the words around it do not tell."""
    role: str | None = None
    """What it is to the speaker, such as "sister"."""
    relation: str | None = None
    """How the claim's subject stands to it, such as "works at"."""
    related: str | None = None
    """The name of that subject, or None for the speaker."""

    @property
    def key(self) -> str:
        """The same for "Aunt Jo" and "Jo"."""
        return _KINSHIP_TITLE.sub("", self.name.casefold())


@dataclass(repr=False, kw_only=True, eq=False)
class Claim:
    """One thing that a turn says, in the third person."""

    kind: LearnedKind
    text: str
    category: str
    importance: float
    confidence: float = 0.9
    gist: Gist | None = None
    """Present if it can be repeated or contradicted, unlike an episode or a feeling."""
    period: Period | None = None
    ends: date | None = None
    plan: bool = False
    core: tuple[str, str] | None = None
    """Key and value."""
    valence: int = 0
    presupposed: bool = False
    """Taken for granted and not said, as "I fed my cat" takes a cat for granted."""
    mentions: Sequence[Mention] = ()
    leans_on: str | None = None
    """The id of an earlier turn whose words it holds: a question, or what "she" meant."""
