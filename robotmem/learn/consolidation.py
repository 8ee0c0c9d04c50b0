"""What can be said only once a conversation is over: its tone, and a summary of the episodes in it.

Both are put together from memories that are already kept, so they hold nothing that the person did not say.
"""

from collections.abc import Iterator
from datetime import datetime, time, timedelta
from itertools import groupby

import apsw

from robotmem.learn.examination import NAMELESS
from robotmem.learn.reading.timing import describe
from robotmem.learn.reading.topics import GENERAL
from robotmem.protocol.shapes import Channel, LearnedKind
from robotmem.store import audit, claims, ledger, records
from robotmem.store.profile import Profile, read_profile
from robotmem.store.records import Record
from robotmem.text.dates import Period
from robotmem.text.terms import terms, words

MOST_EPISODES = 3
IMPORTANCE = 0.3
RETOLD_WITHIN_SECONDS = 14 * 24 * 3600
NOW = "coalesce(?, (SELECT at FROM memories WHERE kind = 'turn' AND NOT doubtful ORDER BY at DESC LIMIT 1))"
"""SQL for a given moment, or else that of the person's latest turn."""

_CHANNELS: dict[Channel, str] = {"robot": "in person", "text": "by text", "phone": "on the phone"}
_MOODS = {1: "in good spirits", -1: "in low spirits"}
# A memory that borrows words from another turn is left out, since a summary answers only to its own sources.
_SELF_CONTAINED = "origin = 'learned' AND NOT EXISTS (SELECT 1 FROM claims WHERE memory = memories.row AND leans_on)"
_EPISODES = f"kind = 'episodic' AND category != 'summary' AND NOT private AND NOT plan AND {_SELF_CONTAINED}"
_DUE = """FROM unconsolidated WHERE ?1 OR ended OR conversation IS NOT (
    SELECT conversation FROM memories WHERE kind = 'turn' ORDER BY at DESC LIMIT 1
)"""


def due(db: apsw.Connection, all_over: bool) -> str | None:
    """A conversation that has ended or been followed by another. With `all_over`, the latest counts too."""
    return db.execute(f"SELECT conversation {_DUE} LIMIT 1", (all_over,)).get  # type: ignore[no-any-return]


def count_due(db: apsw.Connection) -> int:
    return int(db.execute(f"SELECT count(*) {_DUE}", (False,)).get)


def consolidate(db: apsw.Connection, conversation: str) -> None:
    profile = read_profile(db)
    told_here = f"WHERE conversation = ? AND {_EPISODES} ORDER BY at, row"
    for episode in records.select(db, told_here, conversation):
        if first_telling := _told_before(db, episode):
            ledger.merge(db, episode, first_telling)
    episodes = records.select(db, told_here, conversation)
    for summary in (
        _tone(db, profile, conversation),
        _of_conversation(profile, conversation, episodes),
        *_of_topics(db, profile, episodes),
    ):
        if summary:
            ledger.put_summary(db, summary)
    db.execute("DELETE FROM unconsolidated WHERE conversation = ?", (conversation,))


def note_expired(db: apsw.Connection, now: float | None) -> None:
    """Only the audit trail changes. Expiry is judged at each request, so that a wrong clock does no lasting harm."""
    for (id,) in db.execute(
        f"""SELECT id FROM memories WHERE kind != 'turn' AND status = 'active' AND expires <= {NOW}
        AND id NOT IN (SELECT memory FROM audit WHERE action = 'expired')""",
        (now,),
    ).fetchall():
        audit.note(db, "expired", str(id))


def _told_before(db: apsw.Connection, episode: Record) -> Record | None:
    """The same words about the same day, or with no day in the same conversation, tell of one event."""
    day = episode.happened_first.isoformat() if episode.happened_first else None
    earlier = records.select(
        db,
        f"""WHERE kind != 'turn' AND at BETWEEN ?1 - {RETOLD_WITHIN_SECONDS} AND ?1 AND row != ?2 AND {_EPISODES}
        AND happened_first IS ?3 AND (?3 IS NOT NULL OR conversation = ?4)""",
        episode.at,
        episode.row,
        day,
        episode.conversation,
    )
    told = _sense(episode)
    return next((other for other in earlier if _sense(other) == told), None)


def _sense(episode: Record) -> tuple[set[str], bool]:
    return set(terms(episode.text)), "not" in words(episode.text)


def _tone(db: apsw.Connection, profile: Profile, conversation: str) -> Record | None:
    feelings = records.select(
        db, f"WHERE conversation = ? AND category = 'feeling' AND {_SELF_CONTAINED} ORDER BY at, row", conversation
    )
    felt = [
        (held.claim.valence, feeling)
        for feeling in feelings
        for held in claims.of_memory(db, feeling.row)[:1]
        if held.claim.valence
    ]
    runs = [(valence, [feeling for _, feeling in run]) for valence, run in groupby(felt, key=lambda pair: pair[0])]
    if len({feeling.sources[0] for _, feeling in felt if feeling.sources}) < 2:
        return None
    (opening, first), (closing, last) = runs[0], runs[-1]
    setting = f"{_talking(profile, first[0])}, {profile.name or NAMELESS}"
    if len(runs) == 1:
        text, parts = f"{setting} was {_MOODS[opening]} throughout.", [first[0], first[-1]]
    elif opening == closing:
        text, parts = (
            f"{setting} was {_MOODS[opening]} except for a while: {runs[1][1][0].text}",
            [first[0], runs[1][1][0]],
        )
    else:
        text, parts = (
            f"{setting} began {_MOODS[opening]} and ended {_MOODS[closing]}. The turn came here: {last[0].text}",
            [first[0], last[0]],
        )
    return _made_of(profile, parts, records.own_id("tone", conversation), "emotional", "tone", text)


def _of_conversation(profile: Profile, conversation: str, episodes: list[Record]) -> Record | None:
    chosen = _weightiest(episodes)
    if len({episode.sources[0] for episode in chosen}) < 2:
        return None
    text = f"{_talking(profile, chosen[0])}: {' '.join(episode.text for episode in chosen)}"
    return _made_of(profile, chosen, records.own_id("summary", conversation), "episodic", "summary", text)


def _of_topics(db: apsw.Connection, profile: Profile, episodes: list[Record]) -> Iterator[Record]:
    """One for each topic that came up in more than one conversation of the same week."""
    days = ((episode.category, profile.local(episode.at).date()) for episode in episodes if episode.category != GENERAL)
    for topic, monday in {(topic, day - timedelta(day.weekday())) for topic, day in days}:
        start, end = (profile.seconds(datetime.combine(monday + timedelta(days), time())) for days in (0, 7))
        related = records.select(
            db,
            f"WHERE kind != 'turn' AND at >= ? AND at < ? AND category = ? AND {_EPISODES} ORDER BY at, row",
            start,
            end,
            topic,
        )
        chosen = _weightiest(list({episode.conversation: episode for episode in related}.values()))
        if len(chosen) > 1:
            week = describe(Period(monday, monday + timedelta(6)))
            text = f"{str(topic).capitalize()} {week}: {' '.join(episode.text for episode in chosen)}"
            yield _made_of(profile, chosen, records.own_id("summary", topic, str(monday)), "episodic", "summary", text)


def _weightiest(episodes: list[Record]) -> list[Record]:
    """In the order in which they were told."""
    best = sorted(episodes, key=lambda episode: (-episode.importance, -len(episode.text)))[:MOST_EPISODES]
    return sorted(best, key=lambda episode: (episode.at, episode.row))


def _talking(profile: Profile, record: Record) -> str:
    day = profile.local(record.at).date()
    return f"Talking {_CHANNELS[record.channel]} {describe(Period(day, day))}"


def _made_of(profile: Profile, parts: list[Record], id: str, kind: LearnedKind, category: str, text: str) -> Record:
    last = parts[-1]
    return Record(
        id=id,
        kind=kind,
        origin="learned",
        text=text,
        at=last.at,
        channel=last.channel,
        conversation=last.conversation,
        category=category,
        importance=IMPORTANCE,
        confidence=min(part.confidence for part in parts),
        private=any(part.private for part in parts),
        examined=True,
        happened_first=profile.local(parts[0].at).date(),
        happened_last=profile.local(last.at).date(),
        sources=list(dict.fromkeys(id for part in parts for id in part.sources)),
    )
