"""Records what people said: turns, and memories that they asked to have kept."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any
from uuid import uuid4

import apsw

from robotmem.protocol.envelope import RequestError
from robotmem.protocol.shapes import OWN_ID_PREFIX, Channel, LearnedKind, Turn
from robotmem.store import erasure, records
from robotmem.store.profile import Profile, read_profile
from robotmem.store.records import Record
from robotmem.text.dates import find_period

CONVERSATION_GAP_SECONDS = 30 * 60
EXPLICIT_IMPORTANCE = 0.8


@dataclass
class Observed:
    stored: list[Record] = field(default_factory=list)
    duplicates: int = 0
    skipped: int = 0


def observe(db: apsw.Connection, turns: Iterable[Turn], now: float) -> Observed:
    profile, observed = read_profile(db), Observed()
    profile.require_consent()
    for turn in turns:
        if not turn.is_speech or is_forgotten(db, turn):
            observed.skipped += 1
        elif (old := records.find(db, turn.id)) is None:
            observed.stored.append(add_turn(db, profile, turn, now))
        elif turn.revision > old.revision:
            observed.stored.append(revise_turn(db, profile, old, turn))
        elif turn.revision == old.revision and turn.text != old.text:
            raise RequestError(
                "conflict", f"turn {turn.id!r} is stored with other words; send a higher revision to replace it"
            )
        else:
            observed.duplicates += 1
    return observed


def is_forgotten(db: apsw.Connection, turn: Turn) -> bool:
    """A reply may come after the turn that it drew on was erased. As on the hub, a memory's grave takes none along."""
    drawn_on = (turn.used or ()) if turn.role == "assistant" else ()
    return any(records.is_buried(db, id) for id in (turn.id, *drawn_on) if not id.startswith(OWN_ID_PREFIX))


def add_turn(db: apsw.Connection, profile: Profile, turn: Turn, now: float) -> Record:
    at = profile.seconds(turn.at) if turn.at else now
    conversation = turn.conversation or _conversation_at(db, turn.channel, at)
    record = Record(
        id=turn.id,
        kind="turn",
        origin="said",
        channel=turn.channel,
        conversation=conversation,
        **_heard(profile, turn, at),
    )
    return records.add(db, record)


def revise_turn(db: apsw.Connection, profile: Profile, old: Record, turn: Turn) -> Record:
    """A revision keeps the time, speaker and place in the conversation that it does not restate."""
    erasure.unlearn(db, [old.row])
    changes = _heard(profile, turn, profile.seconds(turn.at) if turn.at else old.at)
    changes |= {"speaker": turn.speaker or old.speaker, "conversation": turn.conversation or old.conversation}
    if changes["at"] != old.at:
        changes |= {"boot": None, "uptime": None, "doubtful": False}
    records.update(db, old.row, status="active", examined=False, **changes)
    return records.require(db, old.id)


def remember(db: apsw.Connection, text: str, kind: LearnedKind, at: float, key: str | None) -> Record:
    profile = read_profile(db)
    profile.require_consent()
    id = records.own_id("explicit", key or uuid4().hex)
    if records.is_buried(db, id):
        raise RequestError("conflict", "key: the memory with this key was forgotten; use a new key to keep it again")
    if old := records.find(db, id):
        if old.revision == 0 and (old.text, old.kind) != (text, kind):
            raise RequestError("conflict", "key: another memory was kept under this key")
        return old
    record = Record(
        id=id,
        kind=kind,
        origin="explicit",
        text=text,
        at=at,
        importance=EXPLICIT_IMPORTANCE,
        **happened(profile, text, at),
    )
    return records.add(db, record)


def happened(profile: Profile, text: str, at: float) -> dict[str, Any]:
    """The fields for the days that a text names, read from when and where it was said."""
    period = find_period(text, profile.local(at).date())
    return {"happened_first": period and period.first, "happened_last": period and period.last}


def _heard(profile: Profile, turn: Turn, at: float) -> dict[str, Any]:
    return {
        "text": turn.text,
        "at": at,
        "role": turn.role,
        "speaker": turn.speaker,
        "revision": turn.revision,
        "confidence": 1.0 if turn.confidence is None else turn.confidence,
        "used": turn.used or None if turn.role == "assistant" else None,
    } | happened(profile, turn.text, at)


def _conversation_at(db: apsw.Connection, channel: Channel, at: float) -> str:
    for side in ("at BETWEEN :at - :gap AND :at ORDER BY at DESC", "at BETWEEN :at AND :at + :gap ORDER BY at"):
        if nearest := db.execute(
            f"SELECT conversation FROM memories WHERE kind = 'turn' AND channel = :channel AND {side} LIMIT 1",
            {"channel": channel, "at": at, "gap": CONVERSATION_GAP_SECONDS},
        ).get:
            return str(nearest)
    return f"{OWN_ID_PREFIX}{channel}-{at:.0f}"
