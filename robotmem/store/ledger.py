"""The one way in which learned memories are written.

A memory's wording, sources and status are always worked out afresh from the claims in the store, by when each was
said. So the order of arrival does not matter, and taking a claim away undoes all that it did.
"""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from datetime import date, datetime, time, timedelta
from typing import Any

import apsw

from robotmem.store import audit, claims, records
from robotmem.store.claims import Held
from robotmem.store.profile import Profile, read_profile
from robotmem.store.records import IN_LIST, Record, as_list
from robotmem.text.claims import Claim

LONGEST_WORDING = 600
# Each time that the person says it again takes away this share of the doubt.
CONFIRMATION = 0.5


def admit(db: apsw.Connection, source: Record, found: Sequence[Claim]) -> list[Held]:
    """Makes these the claims of a source, in place of any that it had. Each is added, merged or dropped."""
    profile = read_profile(db)
    touched, freed = _release(db, "source = ?", source.row)
    for place, claim in enumerate(found):
        id = records.own_id(claim.kind, source.id, place)
        if not _is_admissible(db, id, source, claim):
            audit.note(db, "dropped", id, source.id)
        elif (memory := _home_of(db, profile, id, source, claim)) is not None:
            claims.insert(db, id, source, place, claim, memory)
            touched.add(memory)
    settle(db, touched, freed)
    return claims.select(db, "WHERE source = ?", source.row) if found else []


def withdraw(db: apsw.Connection, rows: Iterable[int]) -> None:
    """Takes back the claims that these sources made or lent their words to, and the summaries that draw on them."""
    listed = as_list(rows)
    touched, freed = _release(db, f"source {IN_LIST} OR leans_on {IN_LIST}", listed, listed)
    db.execute(f"DELETE FROM jobs WHERE source {IN_LIST}", (listed,))
    _drop_summaries(db, listed)
    settle(db, touched, freed)


def remove(db: apsw.Connection, rows: Iterable[int]) -> None:
    """Deletes sources or memories, and undoes what their claims did to the rest."""
    listed = as_list(rows)
    touched, freed = _release(db, f"source {IN_LIST} OR leans_on {IN_LIST} OR memory {IN_LIST}", listed, listed, listed)
    _drop_summaries(db, listed)
    db.execute(f"DELETE FROM memories WHERE row {IN_LIST}", (listed,))
    settle(db, touched, freed)


def merge(db: apsw.Connection, duplicate: Record, kept: Record) -> None:
    db.execute("UPDATE claims SET memory = ? WHERE memory = ?", (kept.row, duplicate.row))
    db.execute("DELETE FROM memories WHERE row = ?", (duplicate.row,))
    audit.note(db, "merged", kept.id, duplicate.id)
    settle(db, [kept.row])


def approve(db: apsw.Connection, ids: Iterable[str]) -> int:
    """Lets pending memories take effect. Returns how many were pending."""
    waiting = [record for id in dict.fromkeys(ids) if (record := records.require(db, id)).status == "pending"]
    for record in waiting:
        records.update(db, record.row, status="active")
        audit.note(db, "approved", record.id)
    settle(db, [record.row for record in waiting])
    return len(waiting)


def put_summary(db: apsw.Connection, summary: Record) -> None:
    """Keeps a memory that is made from several others, in place of its last version."""
    if (old := records.find(db, summary.id)) and (
        old.origin != "learned" or (old.text, old.sources) == (summary.text, summary.sources)
    ):
        return
    if not records.is_buried(db, summary.id):
        db.execute("DELETE FROM memories WHERE id = ?", (summary.id,))
        records.add(db, summary)
        audit.note(db, "summarised", summary.id)


def settle(db: apsw.Connection, rows: Iterable[int], freed: Iterable[int] = ()) -> None:
    """Brings these memories, and those that they contradict, into line with their claims.

    `freed` are memories that have lost a rival, and so may be current again.
    """
    rows, freed = set(rows), set(freed)
    if not rows:
        return
    profile, rivals = read_profile(db), set[int]()
    for record in records.by_rows(db, rows).values():
        held = claims.of_memory(db, record.row)
        clashing = {other.memory for claim in _distinct(held) for other in claims.clashing(db, claim)}
        rivals |= clashing
        if record.origin == "learned":
            _derive(db, profile, record, held)
        elif record.origin == "edited":
            _mute(db, record.row)
            _link(db, record.row, [claim for claim in held if claim.source != record.row])
            freed |= clashing
    # One more rival changes nothing for a memory that is superseded already.
    affected = f"WHERE row {IN_LIST} OR (row {IN_LIST} AND status = 'active')"
    for record in records.select(db, affected, as_list(rows | freed), as_list(rivals)):
        _judge(db, record)


def _mute(db: apsw.Connection, edited: int) -> None:
    """An edit speaks in place of the claims behind it, so the summaries that quote those must go too."""
    query = "UPDATE claims SET muted = 1 WHERE memory = ?1 AND source != ?1 AND NOT muted RETURNING source"
    _drop_summaries(db, as_list(turn for (turn,) in db.execute(query, (edited,))))


def _release(db: apsw.Connection, condition: str, *bindings: str | int) -> tuple[set[int], set[int]]:
    """Deletes claims. Gives the memories that rested on them, and those that they contradicted."""
    gone = claims.select(db, f"WHERE {condition}", *bindings)
    contradicted = {other.memory for claim in gone for other in claims.clashing(db, claim)}
    db.executemany("DELETE FROM claims WHERE row = ?", [(claim.row,) for claim in gone])
    return {claim.memory for claim in gone}, contradicted


def _is_admissible(db: apsw.Connection, id: str, source: Record, claim: Claim) -> bool:
    from_person = source.role == "user" and source.origin != "learned" and not source.sealed
    well_formed = 0 < len(claim.text) <= LONGEST_WORDING and 0 <= claim.importance <= 1 and 0 <= claim.confidence <= 1
    return from_person and (well_formed or source.kind != "turn") and not records.is_buried(db, id)


def _home_of(db: apsw.Connection, profile: Profile, id: str, source: Record, claim: Claim) -> int | None:
    """The row of the memory that a claim belongs to, made if need be. None if the claim adds nothing."""
    if source.kind != "turn":
        return source.row
    if same := records.find(db, id):  # it was read before, or a person's edit of it has arrived first
        return same.row
    for held in claims.repeating(db, claim.gist) if claim.gist else ():
        if claim.presupposed:
            return None
        assert claim.gist and held.gist
        memory = records.by_rows(db, [held.memory])[held.memory]
        unapproved_detail = (
            profile.approve_first and memory.status != "pending" and not claim.gist.terms <= held.gist.terms
        )
        if memory.origin != "explicit" and not unapproved_detail and _is_all_of(db, memory, claim):
            audit.note(db, "merged", memory.id, source.id)
            return memory.row
    waits = profile.approve_first and claim.kind == "semantic"
    record = Record(
        id=id,
        kind=claim.kind,
        origin="learned",
        text=claim.text,
        at=source.at,
        examined=True,
        status="pending" if waits else "active",
    )
    audit.note(db, "added", id, source.id)
    return records.add(db, record).row


def _is_all_of(db: apsw.Connection, memory: Record, claim: Claim) -> bool:
    """A cat called Tom repeats "I have a cat", but not once that has turned out to be a cat called Sooty."""
    fullest = _fullest(claims.of_memory(db, memory.row))
    assert claim.gist
    if memory.origin == "edited" or not fullest.gist or claim.gist.replaces:
        return True
    return claim.gist.terms <= fullest.gist.terms or fullest.gist.terms <= claim.gist.terms


def _fullest(held: list[Held]) -> Held:
    """The claim that tells most, and of those the latest."""
    return max(
        held, key=lambda claim: (len(claim.gist.terms) if claim.gist else 0, not claim.claim.presupposed, claim.order)
    )


def _distinct(held: list[Held]) -> list[Held]:
    return list({(claim.gist, claim.muted): claim for claim in held}.values())


def _derive(db: apsw.Connection, profile: Profile, record: Record, held: list[Held]) -> None:
    if not held:
        db.execute("DELETE FROM memories WHERE row = ?", (record.row,))
        audit.note(db, "withdrawn", record.id)
        return
    latest, told = held[-1], _fullest(held).claim
    turn = records.by_rows(db, [latest.source])[latest.source]
    rests_on = as_list({row for claim in held for row in (claim.source, claim.leans_on) if row})
    doubt = (1 - told.confidence * turn.confidence) * CONFIRMATION ** (len(held) - 1)
    wanted = described(profile, replace(told, ends=latest.claim.ends)) | {
        "id": held[0].id,
        "text": told.text,
        "at": latest.at,
        "speaker": turn.speaker,
        "channel": turn.channel,
        "conversation": turn.conversation,
        "confidence": round(1 - doubt, 2),
        "importance": max(claim.claim.importance for claim in _distinct(held)),
        "private": bool(db.execute(f"SELECT max(private) FROM memories WHERE row {IN_LIST}", (rests_on,)).get),
    }
    if changes := {name: value for name, value in wanted.items() if getattr(record, name) != value}:
        records.update(db, record.row, **changes)
    db.execute(
        f"DELETE FROM sources WHERE memory = ? AND turn NOT {IN_LIST}",
        (record.row, as_list(claim.source for claim in held)),
    )
    _link(db, record.row, held)


def described(profile: Profile, claim: Claim) -> dict[str, Any]:
    """The fields of a record that follow from a claim."""
    key, value = claim.core or (None, None)
    first, last = claim.period or (None, None)
    expires = claim.ends and _end_of(profile, claim.ends)
    return {
        "category": claim.category,
        "happened_first": first,
        "happened_last": last,
        "expires": expires,
        "plan": claim.plan,
        "core_key": key,
        "core_value": value,
    }


def _end_of(profile: Profile, day: date) -> float:
    return profile.seconds(datetime.combine(day + timedelta(days=1), time()))


def _link(db: apsw.Connection, row: int, held: list[Held]) -> None:
    db.execute(
        "INSERT OR IGNORE INTO sources SELECT ?, value FROM json_each(?)",
        (row, as_list(claim.source for claim in held)),
    )


def _judge(db: apsw.Connection, record: Record) -> None:
    """A memory is superseded by whatever contradicts it and was said after it was last said."""
    if record.status == "pending":
        return
    held = claims.of_memory(db, record.row)
    later = (other.memory for claim in _distinct(held) for other in claims.clashing(db, claim, after=held[-1]))
    in_force = "SELECT id FROM memories WHERE row = ? AND status != 'pending'"
    successor = next(filter(None, (db.execute(in_force, (row,)).get for row in later)), None)
    status = "superseded" if successor else "active"
    if status != record.status:
        records.update(db, record.row, status=status)
        audit.note(db, "superseded" if successor else "restored", record.id, successor)
    if status != record.status or successor or record.origin == "edited":
        for turn in {claim.source for claim in held} - {record.row}:
            _judge_turn(db, turn)


def _judge_turn(db: apsw.Connection, row: int) -> None:
    """A turn is no longer offered as current once any fact from it has been superseded or reworded."""
    stale = db.execute(
        """SELECT 1 FROM claims JOIN memories ON memories.row = memory
        WHERE source = ? AND (muted OR status = 'superseded')""",
        (row,),
    ).fetchall()
    db.execute(
        "UPDATE memories SET status = ?1 WHERE row = ?2 AND status != ?1", ("superseded" if stale else "active", row)
    )


def _drop_summaries(db: apsw.Connection, listed: str) -> None:
    """Consolidation makes them again from what is left."""
    doomed = db.execute(
        f"""DELETE FROM memories WHERE origin = 'learned' AND category IN ('summary', 'tone')
        AND row IN (SELECT memory FROM sources WHERE turn {IN_LIST}) RETURNING id, conversation""",
        (listed,),
    ).fetchall()
    for id, conversation in doomed:
        audit.note(db, "withdrawn", str(id))
        db.execute("INSERT OR IGNORE INTO unconsolidated (conversation) VALUES (?)", (conversation,))
