"""Times that the daemon's own clock gave, and their correction once that clock is set."""

from collections.abc import Iterable
from dataclasses import dataclass

import apsw

from robotmem.store import erasure, records, sources
from robotmem.store.profile import read_profile
from robotmem.store.records import IN_LIST, Record, as_list

# The start of 2026. No release is older, so a clock that reads less has not been set.
EARLIEST_PLAUSIBLE = 1_767_225_600.0
# Smaller differences are the clock being trimmed, not set.
SLACK_SECONDS = 60.0


@dataclass(frozen=True)
class Reading:
    """The wall clock, beside one that never jumps."""

    now: float
    boot: str
    uptime: float
    is_set: bool
    trusted: bool
    """Set, and it has not just jumped."""

    @property
    def booted(self) -> float:
        return self.now - self.uptime


def stamp(db: apsw.Connection, fresh: Iterable[Record], clock: Reading) -> None:
    """Notes which of these records took their time from the clock."""
    if rows := [record.row for record in fresh if record.at == clock.now]:
        db.execute(
            f"UPDATE memories SET boot = ?, uptime = ?, doubtful = ? WHERE row {IN_LIST}",
            (clock.boot, clock.uptime, not clock.trusted, as_list(rows)),
        )


def corrections(db: apsw.Connection, clock: Reading) -> dict[int, float]:
    """The right time, by row, of each memory whose time or doubt has to change."""
    if not clock.is_set:
        return {}
    stamped = db.execute(
        """SELECT row, at, boot, uptime, doubtful FROM memories WHERE doubtful
        UNION SELECT row, at, boot, uptime, doubtful FROM memories WHERE at > ? AND boot = ? ORDER BY row DESC""",
        (clock.now + SLACK_SECONDS, clock.boot),
    )
    starts, earliest, found = {clock.boot: clock.booted}, clock.booted, {}
    for row, at, boot, uptime, doubtful in stamped:
        if boot not in starts and not EARLIEST_PLAUSIBLE <= at <= clock.now:
            # Nothing tells how long the power was off, so that boot is placed as late as it can have been.
            earliest = starts[boot] = earliest - uptime - SLACK_SECONDS
        true = starts[boot] + uptime if boot in starts else at
        if abs(true - at) > SLACK_SECONDS:
            found[row] = true
        elif doubtful and clock.trusted:
            found[row] = at
    return found


def correct(db: apsw.Connection, clock: Reading) -> int:
    """Returns how many memories moved. They are learned from again, since "tomorrow" now means another day."""
    profile, times = read_profile(db), corrections(db, clock)
    moved = [record for row, record in records.by_rows(db, times).items() if record.at != times[row]]
    erasure.unlearn(db, [record.row for record in moved])
    for record in moved:
        at = times[record.row]
        days = sources.happened(profile, record.text, at)
        records.update(db, record.row, at=at, status="active", examined=False, **days)
    db.execute(f"UPDATE memories SET doubtful = ? WHERE row {IN_LIST}", (not clock.trusted, as_list(times)))
    return len(moved)
