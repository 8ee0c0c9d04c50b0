"""Reads stored turns and memories, and writes what they claim."""

import logging
import re
from dataclasses import replace

import apsw

from robotmem.learn import entities
from robotmem.learn.grammar.lexicon import Tag
from robotmem.learn.grammar.words import phrase
from robotmem.learn.reading import secrets
from robotmem.learn.reading.setting import Earlier, Reading, Setting
from robotmem.learn.reading.topics import GENERAL
from robotmem.learn.reading.turn import read_turn
from robotmem.store import claims, jobs, ledger, privacy, records
from robotmem.store.profile import Profile, read_profile
from robotmem.store.records import Record
from robotmem.text.claims import Claim
from robotmem.text.echo import repeats
from robotmem.text.gist import SPEAKER
from robotmem.text.terms import terms, words

log = logging.getLogger(__name__)

NAMELESS = "the user"
TURNS_IN_VIEW = 24
# After this long, a question has lapsed and a game is over.
SECONDS_IN_VIEW = 30 * 60


def unexamined(db: apsw.Connection, limit: int) -> list[Record]:
    """Oldest first, since a turn may lean on names that earlier ones gave."""
    return records.select(db, "INDEXED BY memories_unexamined WHERE NOT examined ORDER BY at, row LIMIT ?", limit)


def count_unexamined(db: apsw.Connection) -> int:
    return int(db.execute("SELECT count(*) FROM memories WHERE NOT examined").get)


def examine(db: apsw.Connection, row: int, min_confidence: float) -> None:
    profile, record = read_profile(db), records.by_rows(db, [row]).get(row)
    if not record or record.examined:
        return
    if record.kind != "turn":
        _examine_memory(db, profile, record)
    elif record.role == "assistant":
        _examine_reply(db, record)
    else:
        _examine_turn(db, profile, record, learns=not record.sealed and record.confidence >= min_confidence)


def setting_of(db: apsw.Connection, profile: Profile, record: Record, earlier: list[Record]) -> Setting:
    listener = next((turn.speaker for turn in reversed(earlier) if turn.role == "assistant" and turn.speaker), None)
    return Setting(
        speaker=(record.speaker if _is_a_guest(profile, record) else profile.name or record.speaker) or NAMELESS,
        day=profile.local(record.at).date(),
        listener=listener or Setting.listener,
        earlier=[Earlier(turn.id, turn.role == "user", turn.text) for turn in earlier],
        known=entities.known(db, " ".join(turn.text for turn in (*earlier[-2:], record))),
    )


def turns_before(db: apsw.Connection, record: Record) -> list[Record]:
    """Oldest first. A text may be answered hours later, so the turn just before is always in view."""
    found = records.select(
        db,
        """WHERE conversation = ? AND kind = 'turn' AND at <= ?2 AND (at, row) < (?2, ?3)
        ORDER BY at DESC, row DESC LIMIT ?""",
        record.conversation,
        record.at,
        record.row,
        TURNS_IN_VIEW,
    )
    return [turn for place, turn in enumerate(found) if not place or record.at - turn.at <= SECONDS_IN_VIEW][::-1]


def reading_of(db: apsw.Connection, profile: Profile, turn: Record, earlier: list[Record]) -> Reading:
    # Nothing may come back through "she" or "yes" from a turn that was sealed.
    open_turns = [] if earlier and earlier[-1].sealed else [other for other in earlier if not other.sealed]
    return _read(turn.text, setting_of(db, profile, turn, open_turns))


def keep(db: apsw.Connection, profile: Profile, turn: Record, found: list[Claim]) -> None:
    if _is_a_guest(profile, turn):
        found = [_of_guest(claim, str(turn.speaker)) for claim in found if claim.kind != "self"]
    for held in ledger.admit(db, turn, found):
        if held.claim.category == GENERAL:
            jobs.add(db, "topic", turn.row, held.row)
        if entities.first_untyped(db, held.row):
            jobs.add(db, "type", turn.row, held.row)
    # A plan's turn stays on offer, since people ask when it was; words such as "this month" go stale with their fact.
    ends = [ledger.described(profile, claim)["expires"] for claim in found if claim.period and not claim.plan]
    records.update(db, turn.row, expires=min(filter(None, ends), default=None))
    if any(claim.kind in ("episodic", "emotional") for claim in found):
        db.execute("INSERT OR IGNORE INTO unconsolidated (conversation) VALUES (?)", (turn.conversation,))


def _examine_turn(db: apsw.Connection, profile: Profile, turn: Record, learns: bool) -> None:
    earlier = turns_before(db, turn)
    reading = reading_of(db, profile, turn, earlier)
    _conclude(db, turn, reading.private)
    previous = next((other for other in reversed(earlier) if other.role == "user"), None)
    if previous and reading.hides_previous and privacy.marked(db, previous.id) is None:
        privacy.cover(db, [previous], private=True)
    db.execute("DELETE FROM jobs WHERE source = ?", (turn.row,))
    if previous and reading.retracts_previous and learns:
        ledger.withdraw(db, [previous.row])
        records.update(db, previous.row, status="superseded")
    keep(db, profile, turn, reading.claims if learns else [])
    if reading.open_answer and learns:
        jobs.add(db, "answer", turn.row)
    elif reading.guesses and learns:
        jobs.add(db, "guess", turn.row)


def _examine_reply(db: apsw.Connection, reply: Record) -> None:
    """The robot's words yield no fact, but they can give away a secret."""
    earlier = turns_before(db, reply)
    answered = next((turn for turn in reversed(earlier) if turn.role == "user"), None)
    echoes = any(
        turn.private and repeats(reply.text, turn.text, answers=turn is answered, only_here=set(terms(turn.text)))
        for turn in earlier
    )
    _conclude(db, reply, echoes or privacy.draws_on_private(db, reply) or secrets.is_private(reply.text))


def _examine_memory(db: apsw.Connection, profile: Profile, record: Record) -> None:
    """An explicit or edited memory keeps its words. Reading it tells what it replaces, and what may replace it."""
    setting = setting_of(db, profile, record, [])
    reading = _read(_in_first_person(record.text, setting.speaker), setting)
    _conclude(db, record, reading.private)
    if record.origin == "edited":
        _take_over(db, record)
    found = [claim for claim in reading.claims if not claim.presupposed]
    if found:
        described = ledger.described(profile, next((claim for claim in found if claim.core), found[0]))
        # What someone asked to have kept does not lapse unless it names its own end.
        records.update(db, record.row, **described | ({} if found[0].period else {"expires": None}))
    ledger.admit(db, record, found if len(found) == 1 else [replace(claim, gist=None) for claim in found])
    ledger.settle(db, [record.row])


def _take_over(db: apsw.Connection, edited: Record) -> None:
    """Another replica may have merged the same turns under another id."""
    for held in claims.select(db, "WHERE id = ? AND memory != ?", edited.id, edited.row):
        for learned in records.select(db, "WHERE row = ? AND origin = 'learned'", held.memory):
            ledger.merge(db, learned, edited)
    privacy.spread(db, [turn for (turn,) in db.execute("SELECT turn FROM sources WHERE memory = ?", (edited.row,))])


def _conclude(db: apsw.Connection, record: Record, seems_private: bool) -> None:
    mark = privacy.marked(db, record.id)
    private = (record.private or seems_private) if mark is None else mark
    records.update(db, record.row, examined=True, private=private)
    if private:
        privacy.spread(db, [record.row])


def _read(text: str, setting: Setting) -> Reading:
    try:
        return read_turn(text, setting)
    except (LookupError, ValueError, AssertionError, RecursionError) as error:
        # One turn that the grammar trips over must not hold up all the turns after it.
        log.error("learning.unreadable: %s", type(error).__name__)
        return Reading(private=True)


def _in_first_person(text: str, name: str) -> str:
    """Memories are written as "Ada likes jazz", "The user's cat is old" or just "Likes jazz"."""
    person = rf"(?:{re.escape(name)}|(?:the )?user|{re.escape(name.partition(' ')[0])})"
    text = re.sub(rf"\b{person}['’]s\b", "my", text, flags=re.I)
    if opening := re.match(rf"{person}\b", text, re.I):
        return "I" + re.sub(r"\btheir\b", "my", text[opening.end() :])
    first = phrase(" ".join(words(text)[:1]))
    return (
        f"I {text[0].lower()}{text[1:]}"
        if first and (first[0].tag is Tag.THIRD or first[0].low in ("is", "has", "lives", "works"))
        else text
    )


def _is_a_guest(profile: Profile, turn: Record) -> bool:
    """Someone else spoke in the person's conversation."""
    return bool(turn.speaker and profile.name) and set(words(f"{turn.speaker}")).isdisjoint(
        words(f"{profile.name} {profile.person} me user")
    )


def _of_guest(claim: Claim, name: str) -> Claim:
    gist = claim.gist and replace(
        claim.gist,
        subject=name.casefold() if claim.gist.subject == SPEAKER else f"{name.casefold()} {claim.gist.subject}",
    )
    mentions = [replace(one, role=None, related=one.related or name) for one in claim.mentions]
    return replace(claim, gist=gist, core=None, plan=False, valence=0, mentions=mentions)
