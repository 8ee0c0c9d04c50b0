"""A replica's epoch and consent, in the form in which they sync."""

import hashlib
from datetime import datetime

import apsw

from robotmem.protocol.standing import ACTS, EARLIEST_TRUSTED, MAX_ACTS, Act, Standing, instant
from robotmem.store import erasure, records
from robotmem.store.profile import read_profile, update_profile


def read(db: apsw.Connection) -> Standing:
    profile = read_profile(db)
    name_revision, timezone_revision = db.execute("SELECT name_revision, timezone_revision FROM replica").get
    withdrawals = db.execute("SELECT number, at FROM withdrawals ORDER BY number DESC LIMIT ?", (MAX_ACTS,))
    return Standing(
        epoch=ACTS.validate_json(profile.epoch),
        withdrawals=[Act(number=number, at=at) for number, at in withdrawals],
        enabled=profile.enabled,
        since=None if profile.since is None else instant(profile.since),
        name=profile.name,
        name_revision=name_revision,
        timezone=profile.timezone,
        timezone_revision=timezone_revision,
    )


def write(db: apsw.Connection, person: str, standing: Standing) -> None:
    since = standing.since.timestamp() if standing.since else None
    update_profile(
        db,
        person=person if since else None,  # a purged store does not say whose it was
        epoch=ACTS.dump_json(standing.epoch).decode(),
        enabled=standing.enabled,
        since=since,
        name=standing.name,
        timezone=standing.timezone,
    )
    # The triggers on `profile` took that for a local change, and what they recorded is replaced here.
    revisions = standing.name_revision, standing.timezone_revision
    db.execute("UPDATE replica SET name_revision = ?, timezone_revision = ?; DELETE FROM withdrawals", revisions)
    db.executemany(
        "INSERT INTO withdrawals VALUES (?, ?)", [(it.number, it.at.isoformat()) for it in standing.withdrawals]
    )


def basis(standing: Standing, cursor: str | None) -> str:
    """An answer from the hub applies only while this is as it was for the offer."""
    return hashlib.sha256(f"{standing.model_dump_json()}{cursor}".encode()).hexdigest()[:32]


def _began_after(db: apsw.Connection, moment: datetime) -> bool:
    """Whether this store has never synced, and so has only its clock to show that it came later."""
    began = db.execute("SELECT first_consent FROM replica WHERE cursor IS NULL").get
    return began is not None and EARLIEST_TRUSTED <= moment < instant(began)


def merged(db: apsw.Connection, hub: Standing) -> Standing | None:
    """The standing after hearing the hub's, or None if a purge leaves nothing of this store."""
    ours = read(db)
    epoch = ours.merged(hub).epoch
    if not all(_began_after(db, purge.at) for purge in epoch if purge not in ours.epoch):
        return None
    return ours.model_copy(update={"epoch": epoch}).merged(hub)


def first_news_of_withdrawal(db: apsw.Connection, new: Standing) -> datetime | None:
    """When consent was first withdrawn without this replica knowing. What was over before it began is no news."""
    if new.enabled and new.since and _began_after(db, new.since):
        return None
    return min((act.at for act in read(db).unknown_withdrawals(new)), default=None)


def erase_unsent(db: apsw.Connection, withdrawn: datetime) -> None:
    """Erases what the hub has never seen, unless it is known to have been said before the withdrawal."""
    doomed = records.select(
        db,
        """WHERE id IN (SELECT id FROM outbox WHERE type = 'sources' AND unsent) AND origin != 'edited'
        AND (doubtful OR at NOT BETWEEN ? AND ?)""",
        EARLIEST_TRUSTED.timestamp(),
        withdrawn.timestamp(),
    )
    erasure.erase(db, erasure.reach(db, [record.id for record in doomed]))
