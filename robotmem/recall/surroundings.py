"""Reads what surrounds an utterance: the conversation so far, other channels, plans, and what is resting."""

from dataclasses import dataclass
from datetime import datetime, time

import apsw

from robotmem.config import RecallSettings
from robotmem.protocol.recall import Context
from robotmem.recall.conversation import WINDOW_LINES, Conversation, Said
from robotmem.recall.intent import normalise
from robotmem.recall.mind import Mind
from robotmem.recall.standing import may_show
from robotmem.recall.table import CHANNELS
from robotmem.store import records, talk
from robotmem.store.records import Record
from robotmem.store.sources import CONVERSATION_GAP_SECONDS

RECENT_SECONDS = 24 * 3600
MOST_RECENT = 4
MOST_FOLLOW_UPS = 2
# A plan for later today is not asked about in the same breath.
FOLLOW_UP_AFTER_SECONDS = 3 * 3600


@dataclass(frozen=True, repr=False)
class Surroundings:
    conversation: str | None
    window: list[Said]
    """Oldest first, without the utterance itself."""
    own_rows: list[int]
    """The utterance, if it was observed first."""
    recent: list[Record]
    follow_ups: list[Record]
    resting: list[int]


def read_surroundings(
    db: apsw.Connection,
    request: Context,
    now: datetime,
    state: Conversation,
    mind: Mind,
    settings: RecallSettings,
) -> Surroundings:
    seconds = now.timestamp()
    conversation = request.conversation or talk.open_conversation(db, request.channel, seconds)
    since = seconds - CONVERSATION_GAP_SECONDS
    # A turn that was observed first may be dated a moment after its own request.
    stored = talk.last_turns(db, conversation, since, seconds + 1, WINDOW_LINES + 1) if conversation else []
    own = records.find(db, request.turn) if request.turn else None
    own_rows = [own.row] if own else []
    if request.history is None:
        lines = [Said(turn.role == "assistant", turn.text, turn.at, turn.row) for turn in stored]
        lines += _unobserved(state, stored)
    else:
        spoken = (line for line in request.history if line.role in ("user", "assistant") and line.text.strip())
        lines = [Said(line.role == "assistant", line.text) for line in spoken]
    if stored and _is_utterance(stored[-1].role == "assistant", stored[-1].text, request):
        own_rows.append(stored[-1].row)
    if lines and _is_utterance(lines[-1].by_robot, lines[-1].text, request):
        lines.pop()
    plans = mind.standing.due_plans(now.date(), request.others_present)
    return Surroundings(
        conversation=conversation,
        window=[line for line in lines if line.row not in own_rows][-WINDOW_LINES:],
        own_rows=own_rows,
        recent=[turn for turn in _recent(db, mind, request, seconds) if turn.row not in own_rows],
        follow_ups=_open_plans(db, plans, now)[:MOST_FOLLOW_UPS],
        resting=talk.used_rows(db, seconds - 60 * settings.rest_minutes, seconds, settings.rest_turns),
    )


def _open_plans(db: apsw.Connection, plans: list[Record], now: datetime) -> list[Record]:
    """Those that are due, and that the robot has not spoken of since they were."""
    due = [(plan, since) for plan in plans if (since := _due(plan, now)) <= now.timestamp()]
    used = talk.last_used(db, min(since for _, since in due), now.timestamp()) if due else {}
    return [plan for plan, since in due if all(used.get(id, since - 1) < since for id in (plan.id, *plan.sources))]


def _due(plan: Record, now: datetime) -> float:
    assert plan.happened_first
    return max(datetime.combine(plan.happened_first, time(), now.tzinfo).timestamp(), plan.at + FOLLOW_UP_AFTER_SECONDS)


def _unobserved(state: Conversation, stored: list[Record]) -> list[Said]:
    if not stored:
        return list(state.utterances)
    observed = {turn.text for turn in stored}
    return [said for said in state.utterances if said.at > stored[-1].at and said.text not in observed]


def _is_utterance(by_robot: bool, text: str, request: Context) -> bool:
    return not by_robot and normalise(text) == normalise(request.text)


def _recent(db: apsw.Connection, mind: Mind, request: Context, now: float) -> list[Record]:
    # The hub's clock may be a little ahead of the robot's, and a text must still be known at once.
    since, until = now - RECENT_SECONDS, now + 120
    others = (
        name
        for name, latest in zip(CHANNELS, mind.table.latest, strict=True)
        if name != request.channel and latest >= since
    )
    turns = [turn for channel in others for turn in talk.said_on(db, channel, since, until, MOST_RECENT)]
    turns.sort(key=lambda turn: (turn.at, turn.row))
    return [turn for turn in turns[-MOST_RECENT:] if may_show(turn, request.others_present)]
