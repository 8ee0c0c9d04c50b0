"""A person's epoch and consent, and how two sides that changed them apart come to agree.

Neither can be a counter: two sides may count to the same number without knowing of each other. So each is the set of
acts (purges, withdrawals) that a side knows of, and what it holds stands only if it knew of them all.
"""

from datetime import UTC, datetime
from typing import Annotated, Self

from pydantic import AfterValidator, AwareDatetime, ConfigDict, Field, TypeAdapter

from robotmem.protocol.envelope import Output
from robotmem.protocol.shapes import Name, Zone

MAX_ACTS = 1000
# A board without a clock wakes in 1970 or 2000.
EARLIEST_TRUSTED = datetime(2001, 1, 1, tzinfo=UTC)


def _in_utc(moment: datetime) -> datetime:
    # A day's margin around the years that the daemon takes in any zone.
    if not datetime(1899, 12, 31, tzinfo=UTC) <= moment < datetime(3000, 1, 2, tzinfo=UTC):
        raise ValueError("the year must be from 1900 to 2999")
    return moment.astimezone(UTC)


Instant = Annotated[AwareDatetime, AfterValidator(_in_utc)]
Count = Annotated[int, Field(ge=0, lt=2**53)]


def instant(seconds: float) -> datetime:
    return datetime.fromtimestamp(seconds, UTC)


class Act(Output):
    """A purge of everything, or a withdrawal of consent."""

    model_config = ConfigDict(frozen=True)

    number: Count
    """One more than the highest of its kind that its maker knew of."""
    at: Instant
    """By its maker's clock. With `number`, it identifies the act."""


def _in_order(acts: list[Act]) -> list[Act]:
    return sorted(set(acts), key=lambda act: (act.number, act.at))[-MAX_ACTS:]


Acts = Annotated[list[Act], Field(max_length=MAX_ACTS), AfterValidator(_in_order)]
ACTS: TypeAdapter[list[Act]] = TypeAdapter(Acts)


def _followed_by(acts: list[Act], at: datetime) -> list[Act]:
    return _in_order([*acts, Act(number=max((act.number for act in acts), default=0) + 1, at=at)])


def _latest_purges(purges: list[Act]) -> list[Act]:
    """A purge has nothing left to erase once another has come after it by both number and date."""
    return [
        purge
        for purge in _in_order(purges)
        if purge.at < EARLIEST_TRUSTED or not any(it.number >= purge.number and it.at > purge.at for it in purges)
    ]


def next_epoch(epoch: str, now: float) -> str:
    """What a store keeps of `epoch` after a purge of everything."""
    return ACTS.dump_json(Standing(epoch=ACTS.validate_json(epoch)).purged(instant(now)).epoch).decode()


class Standing(Output):
    """A person's epoch and consent, as one side knows them."""

    epoch: Acts = Field(default_factory=list)
    """The purges that began this epoch. Empty for the first."""
    withdrawals: Acts = Field(default_factory=list)
    """The withdrawals of this epoch."""
    enabled: bool = False
    """Whether a grant was made in the knowledge of all `withdrawals`."""
    since: Instant | None = None
    """When consent was last switched."""
    name: Name | None = None
    """What the person is called."""
    name_revision: Count = 0
    """Rises with each change of `name`."""
    timezone: Zone | None = None
    """An IANA name."""
    timezone_revision: Count = 0
    """Rises with each change of `timezone`."""

    def purged(self, now: datetime) -> "Standing":
        return Standing(epoch=_latest_purges(_followed_by(self.epoch, now)))

    def withdrawn(self, now: datetime) -> Self:
        since = now if self.enabled else self.since or now
        withdrawals = _followed_by(self.withdrawals, now)
        return self.model_copy(update={"enabled": False, "since": since, "withdrawals": withdrawals})

    def granted(self, now: datetime, name: str | None, timezone: str | None) -> Self:
        update: dict[str, object] = {"enabled": True, "since": self.since if self.enabled else now}
        if name and name != self.name:
            update |= {"name": name, "name_revision": self.name_revision + 1}
        if timezone and timezone != self.timezone:
            update |= {"timezone": timezone, "timezone_revision": self.timezone_revision + 1}
        return self.model_copy(update=update)

    def unknown_withdrawals(self, other: "Standing") -> list[Act]:
        return _in_order(list(set(other.withdrawals) - set(self.withdrawals)))

    def merged(self, other: "Standing") -> "Standing":
        """What this side knows once it has heard the other. If `epoch` has changed, all that it held must go."""
        epoch = _latest_purges(self.epoch + other.epoch)
        ours, theirs = (side if side.epoch == epoch else Standing(epoch=epoch) for side in (self, other))
        withdrawals = _in_order(ours.withdrawals + theirs.withdrawals)
        informed = [side for side in (ours, theirs) if side.withdrawals == withdrawals]
        enabled = any(side.enabled for side in informed)
        switches = [side.since for side in informed if side.enabled == enabled and side.since]
        # Without consent, nothing new about the person is taken in.
        heard = (ours, theirs) if enabled else (ours,)
        named = max(heard, key=lambda side: (side.name_revision, side.name or ""))
        zoned = max(heard, key=lambda side: (side.timezone_revision, side.timezone or ""))
        return Standing(
            epoch=epoch,
            withdrawals=withdrawals,
            enabled=enabled,
            since=min(switches, default=withdrawals[-1].at if withdrawals else None),
            name=named.name,
            name_revision=named.name_revision,
            timezone=zoned.timezone,
            timezone_revision=zoned.timezone_revision,
        )
