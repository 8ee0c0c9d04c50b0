"""The memories that Mem0 and Estuary list. Each becomes an explicit memory, kept word for word."""

from collections.abc import Sequence

from robotmem.importers.history import History
from robotmem.importers.identity import digest
from robotmem.importers.options import Options
from robotmem.importers.people import find_strangers
from robotmem.importers.rows import BadFile, Row
from robotmem.importers.times import Times
from robotmem.protocol.archive import MemoryEntry, wording
from robotmem.protocol.shapes import OWN_ID_PREFIX, LearnedKind

_KINDS: dict[str, LearnedKind] = {
    "event": "episodic",
    "episodic": "episodic",
    "emotional": "emotional",
    "emotional_state": "emotional",
    "character_self": "self",
}
# A shorter id may be a row number, which another list gives to another memory.
_UNIQUE_ID_LENGTH = 12
_PAST = ("superseded", "decayed", "deleted")


def is_memory(row: Row) -> bool:
    return "memory_type" in row.fields or ("memory" in row.fields and "text" not in row.fields)


def add_memories(history: History, rows: Sequence[Row], options: Options) -> None:
    strangers = find_strangers(rows, options.user_id)
    has_users = any(row.word("owner") for row in rows)
    seen: set[str] = set()
    times = Times(rows, options)
    for row in rows:
        text = _text(row)
        own = "" if options.ignore_ids else row.word("id") or ""
        id = OWN_ID_PREFIX + digest(own if len(own) >= _UNIQUE_ID_LENGTH else wording(text))
        if reason := _reason_to_skip(row, text, strangers, has_users) or ("repeated" if id in seen else None):
            history.skipped[reason] += 1
            continue
        seen.add(id)
        at = times.said(row) or options.at
        history.undated += at is None
        fields = {
            "type": "memory",
            "id": id,
            "origin": "explicit",
            "kind": _KINDS.get(row.label("memory_type"), "semantic"),
            "text": text,
            "at": at and options.in_zone(at),
            "expires": times.expiry(row),
        }
        history.entries.append((row.place, row.validate(MemoryEntry, fields)))


def _text(row: Row) -> str:
    if not row.fields.keys() & {"memory", "text"}:
        raise BadFile(row.place, "the memory has no words; put them in a field called memory or content")
    return row.words("memory" if "memory" in row.fields else "text")


def _reason_to_skip(row: Row, text: str, strangers: set[str], has_users: bool) -> str | None:
    if not text.strip():
        return "without words"
    if row.word("owner") in strangers:
        return "another user's"
    if row.label("status") in _PAST or row.fields.get("replaced_by"):
        return "no longer current"
    if row.label("role") == "assistant" or (has_users and row.word("agent") and not row.word("owner")):
        return "the agent's own"
    return None
