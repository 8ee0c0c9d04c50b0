"""What the text and phone backend can do. Each means what the daemon's operation of the same name does."""

from collections.abc import Sequence
from datetime import UTC, datetime, tzinfo
from zoneinfo import ZoneInfo

from tzlocal import get_localzone

from robotmem.hub import erasure
from robotmem.hub.ledger import Ledger
from robotmem.protocol.changes import Source
from robotmem.protocol.envelope import RequestError
from robotmem.protocol.hub import ConsentBody, ForgetBody
from robotmem.protocol.memory import ConsentReply, ForgetReply, ObserveReply, PurgeReply
from robotmem.protocol.shapes import OWN_ID_PREFIX, Turn


def consent(ledger: Ledger, body: ConsentBody) -> ConsentReply:
    old, now = ledger.standing, datetime.now(UTC)
    ledger.adopt(old.granted(now, body.name, body.timezone) if body.enabled else old.withdrawn(now))
    return ConsentReply(enabled=body.enabled, since=ledger.standing.since or now)


def observe(ledger: Ledger, turns: Sequence[Turn], conflicts_are_duplicates: bool = False) -> ObserveReply:
    if not ledger.standing.enabled:
        raise RequestError("no_consent", "this person's memory is off; switch it on with PUT consent")
    zone = ZoneInfo(ledger.standing.timezone) if ledger.standing.timezone else get_localzone()
    ids = [turn.id for turn in turns]
    gone, held = ledger.present("erased", ids) | ledger.retired(ids), ledger.sources(ids)
    reply, new = ObserveReply(stored=0, duplicates=0, skipped=0), dict[str, Source]()
    for turn in turns:
        old = new.get(turn.id) or held.get(turn.id)
        if not turn.is_speech or turn.id in gone:
            reply.skipped += 1
        elif old is None or turn.revision > old.revision:
            new[turn.id] = _source(turn, old, zone)
            reply.stored += 1
        elif turn.revision == old.revision and turn.text != old.text and not conflicts_are_duplicates:
            raise RequestError("conflict", f"turn {turn.id!r} is stored with other words; send a higher revision")
        else:
            reply.duplicates += 1
    ledger.put("sources", new)
    orphans = erasure.orphans(ledger, new.values())
    erasure.bury(ledger, orphans)
    reply.stored -= len(orphans)
    reply.skipped += len(orphans)
    return reply


def _source(turn: Turn, old: Source | None, zone: tzinfo) -> Source:
    """A revision keeps the time, channel, speaker and conversation that it does not restate."""
    at = turn.at or (old.at if old else datetime.now(UTC))
    return Source(
        id=turn.id,
        role="assistant" if turn.role == "assistant" else "user",
        text=turn.text,
        at=at if at.tzinfo else at.replace(tzinfo=zone),
        channel=old.channel if old else turn.channel,
        conversation=turn.conversation or (old.conversation if old else None),
        speaker=turn.speaker or (old.speaker if old else None),
        confidence=1.0 if turn.confidence is None else turn.confidence,
        used=turn.used or [] if turn.role == "assistant" else [],
        revision=turn.revision,
    )


def forget(ledger: Ledger, body: ForgetBody) -> ForgetReply:
    named = ledger.sources(body.ids)
    for id in set(body.ids) - set(named) - ledger.present("erased", body.ids):
        if id.startswith(OWN_ID_PREFIX):
            raise RequestError("not_found", f"the hub holds no memory {id!r}; forget a learned one on a replica")
    roots = {*body.ids, *(turn for source in named.values() for turn in source.sources)}
    held = ledger.sources(roots)
    erased = sorted({*held, *erasure.dependents(ledger, roots, held.values())})
    if not body.dry_run:
        erasure.bury(ledger, [*roots, *erased])
    return ForgetReply(erased=erased)


def purge(ledger: Ledger) -> PurgeReply:
    erased = ledger.count_after(0, is_source=True)
    ledger.adopt(ledger.standing.purged(datetime.now(UTC)))
    return PurgeReply(erased=erased)
