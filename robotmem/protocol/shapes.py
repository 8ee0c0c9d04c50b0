"""The values that requests and replies are made of."""

from datetime import date, datetime
from typing import Annotated, Literal
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from pydantic import AfterValidator, Field

from robotmem.protocol.envelope import MAX_TEXT, Input, Output

OWN_ID_PREFIX = "m:"


def _plausible(moment: datetime) -> datetime:
    if not 1900 <= moment.year < 3000:
        raise ValueError("the year must be from 1900 to 2999")
    return moment


def _known_zone(name: str) -> str:
    try:
        ZoneInfo(name)
    except (ZoneInfoNotFoundError, ValueError, OSError):
        raise ValueError("not an IANA time zone, such as Europe/Paris") from None
    return name


def _callers_id(id: str) -> str:
    if id.startswith(OWN_ID_PREFIX):
        raise ValueError(f"ids that start with {OWN_ID_PREFIX} are the daemon's own")
    return id


def _not_blank(text: str) -> str:
    if not text.strip():
        raise ValueError("must not be blank")
    return text


Name = Annotated[str, Field(min_length=1, max_length=256)]
Text = Annotated[str, Field(max_length=MAX_TEXT)]
Words = Annotated[Text, AfterValidator(_not_blank)]
Moment = Annotated[datetime, AfterValidator(_plausible)]
Zone = Annotated[Name, AfterValidator(_known_zone)]

Role = Literal["user", "assistant", "tool", "system"]
Channel = Literal["robot", "text", "phone"]
LearnedKind = Literal["semantic", "episodic", "emotional", "self"]
Kind = Literal["turn", LearnedKind]
MemoryStatus = Literal["active", "superseded", "expired", "pending"]
Origin = Literal["said", "explicit", "edited", "learned"]
Verdict = Literal["recalled", "ambiguous", "unknown", "quiet", "off"]


class Turn(Input):
    """One utterance or message."""

    id: Annotated[Name, AfterValidator(_callers_id)]
    """The caller's own, unique per person. It may not start with `m:`."""
    role: Role
    """`tool` and `system` turns are skipped, like empty text."""
    text: Text
    """The exact words."""
    at: Moment | None = None
    """When it was said; now by default. Without an offset it is in the person's time zone."""
    channel: Channel = "robot"
    """Where it was said."""
    conversation: Name | None = None
    """Without it, turns on one channel belong together until 30 minutes of silence."""
    speaker: Name | None = None
    """The name of whoever spoke."""
    confidence: float | None = Field(default=None, ge=0, le=1)
    """The recogniser's confidence."""
    used: list[Name] | None = Field(default=None, max_length=100)
    """On an assistant turn, the ids of the memories that it drew on. When absent, inferred from its text."""
    revision: int = Field(default=0, ge=0, lt=2**31)
    """A higher revision replaces the turn: a corrected transcript, or a reply cut short."""

    @property
    def is_speech(self) -> bool:
        return self.role in ("user", "assistant") and bool(self.text.strip())


class Line(Input):
    """One earlier utterance of the present conversation."""

    role: Role
    """Who spoke."""
    text: Text
    """What they said."""


class Memory(Output):
    """A turn, or something learned from turns."""

    id: str
    """A turn keeps the caller's id; other ids start with `m:`."""
    kind: Kind
    """A turn, a fact, an event, a feeling, or how the robot should behave."""
    text: str
    """A turn's exact words, or the memory's wording."""
    at: datetime
    """When it was said, in the person's time zone."""
    sources: list[str]
    """The ids of the turns that it rests on. A turn or an explicit memory is its own source."""
    role: Role
    """Whose words it rests on."""
    speaker: str | None = None
    """That speaker's name, if known."""
    channel: Channel
    """Where it was said."""
    conversation: str | None = None
    """The conversation in which it was said."""
    happened: tuple[date, date] | None = None
    """The first and last local day of what it tells of."""
    status: MemoryStatus = "active"
    """`superseded` and `expired` memories are history; `pending` ones wait for approval."""
    private: bool = False
    """Withheld when others are present."""
    origin: Origin = "said"
    """`said` (a turn), `explicit` (from `remember`), `edited` (by a person) or `learned`."""
    category: str | None = None
    """What it is about, such as `family` or `preference`."""
    confidence: float = 1.0
    """How sure the recogniser or the learner was, from 0 to 1."""
    importance: float = 0.5
    """How much it matters, from 0 to 1."""
    score: float | None = None
    """In ranked replies; higher is better. Comparable only within one reply."""
    explain: dict[str, float] | None = None
    """With `explain`, the named parts that add up to `score`."""


class CoreFact(Output):
    """Something that the robot should know at every turn."""

    id: str
    """The memory that it comes from, or `profile` for the name given with consent."""
    key: str
    """Such as `name`, `home`, `work`, `school`, `family`, `interests` or `allergies`."""
    value: str
    """A few words."""
