"""Makes turns of the rows of a chat, whatever its format."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from itertools import pairwise

from robotmem.importers.history import History
from robotmem.importers.identity import TurnIds, digest
from robotmem.importers.options import Options
from robotmem.importers.people import find_strangers, read_roles, speaker_name
from robotmem.importers.rows import BadFile, Row, quote
from robotmem.importers.times import Times
from robotmem.protocol.archive import TurnEntry, wording
from robotmem.protocol.shapes import Role

_CHANNELS = {"sms": "text", "whatsapp": "text", "call": "phone"}


@dataclass(slots=True)
class _Message:
    row: Row
    turn: TurnEntry


def add_turns(history: History, rows: Sequence[Row], options: Options) -> None:
    spoken = _spoken_rows(history, rows, options)
    times = Times([row for row, _ in spoken], options)
    chats: dict[int, list[_Message]] = defaultdict(list)
    ids = TurnIds()
    for row, role in spoken:
        written = times.said(row)
        derived = ids.next((row.chat, row.word("conversation")), role, row.words("text"), written)
        id = (not options.ignore_ids and row.word("id")) or derived
        chats[row.chat].append(_Message(row, _turn(row, id, role, written, options)))
    for chat in chats.values():
        _put_in_order(chat, options)
    for message in _latest_revisions(history, [message for chat in chats.values() for message in chat]):
        history.entries.append((message.row.place, message.turn))
        history.undated += message.turn.at is None


def _spoken_rows(history: History, rows: Sequence[Row], options: Options) -> list[tuple[Row, Role]]:
    with_roles = list(zip(rows, read_roles(rows, options), strict=True))
    strangers = find_strangers([row for row, role in with_roles if role == "user"], options.user_id)
    spoken: list[tuple[Row, Role]] = []
    for row, role in with_roles:
        if role in ("system", "tool"):
            history.skipped["system or tool messages"] += 1
        elif row.word("owner") in strangers:
            history.skipped["another user's"] += 1
        elif "text" not in row.fields:
            raise BadFile(row.place, "the message has no words; put them in a field called text or content")
        elif row.word("text") is None:
            history.skipped["without words"] += 1
        else:
            spoken.append((row, role))
    return spoken


def _turn(row: Row, id: str, role: Role, written: datetime | None, options: Options) -> TurnEntry:
    channel = row.label("channel")
    confidence = row.word("confidence")
    fields = {
        "type": "turn",
        "id": id,
        "role": role,
        "text": row.words("text"),
        "at": written and options.in_zone(written),
        "channel": options.channel or _CHANNELS.get(channel, channel) or None,
        "conversation": row.word("conversation"),
        "speaker": speaker_name(row),
        "confidence": confidence and confidence.replace(",", "."),
        "used": row.fields.get("used") or None,
        "revision": row.word("revision"),
    }
    return row.validate(TurnEntry, fields)


def _put_in_order(chat: list[_Message], options: Options) -> None:
    """Oldest first, so that turns of the same minute keep their order in a file that starts with the newest."""
    times = [message.turn.at for message in chat if message.turn.at]
    if not times:
        # With no silences to go by, the daemon would join them to whatever is being said now.
        opening = digest([message.turn.id for message in chat[:2]])
        for message in chat:
            message.turn.conversation = message.turn.conversation or f"import:{opening}"
            message.turn.at = options.at and options.in_zone(options.at)
        return
    if times[0] > times[-1] and all(one >= other for one, other in pairwise(times)):
        chat.reverse()
    latest = next(message.turn.at for message in chat if message.turn.at)
    for message in chat:
        latest = message.turn.at = message.turn.at or latest


def _latest_revisions(history: History, messages: list[_Message]) -> list[_Message]:
    latest: dict[str, _Message] = {}
    for message in messages:
        earlier = latest.setdefault(message.turn.id, message)
        old, new = earlier.turn, message.turn
        if old.revision == new.revision and wording(old.text) != wording(new.text):
            raise BadFile(
                message.row.place,
                f"the id {quote(new.id)} has other words on {earlier.row.place}; give each message its own id, "
                "or add --ignore-ids",
            )
        if new.revision > old.revision:
            latest[new.id] = message
    if repeated := len(messages) - len(latest):
        history.skipped["repeated"] += repeated
    return list(latest.values())
