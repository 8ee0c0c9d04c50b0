"""What ranking needs to know about each memory, as one array indexed by the store's row numbers. It holds no text."""

from collections.abc import Collection
from typing import Any, get_args

import apsw
import numpy as np
from numpy.typing import NDArray

from robotmem.protocol.shapes import Channel, Kind
from robotmem.store.records import IN_LIST, as_list

Rows = NDArray[np.int64]
Entries = NDArray[Any]

KINDS: tuple[Kind, ...] = get_args(Kind)
CHANNELS: tuple[Channel, ...] = get_args(Channel)
TURN, FACT = KINDS.index("turn"), KINDS.index("semantic")

# A thread of texts may run for years under one name; after this much silence a turn no longer answers the one before.
NEIGHBOUR_GAP_SECONDS = 6 * 3600


def _numbered(column: str, names: tuple[str, ...]) -> str:
    return f"CASE {column} {' '.join(f'WHEN {name!r} THEN {number}' for number, name in enumerate(names))} END"


_ORDINAL = "coalesce(julianday({}) - 1721424.5, 0)"
_FROM_STORE = {
    "row": (np.int32, "row"),
    "live": (np.bool_, "status != 'pending'"),
    "kind": (np.int8, _numbered("kind", KINDS)),
    "channel": (np.int8, _numbered("channel", CHANNELS)),
    "kept": (np.bool_, "origin IN ('explicit', 'edited')"),
    "summary": (np.bool_, "category IS 'summary'"),
    "robots": (np.bool_, "role = 'assistant'"),
    "recalls": (np.bool_, "coalesce(json_array_length(used), 0) > 0"),
    "outdated": (np.bool_, "status != 'active'"),
    "withheld": (np.bool_, "private OR NOT examined"),
    "embedded": (np.bool_, "vector = 'done'"),
    "traits": (np.int32, "traits"),
    "importance": (np.float32, "importance"),
    "confidence": (np.float32, "confidence"),
    "first_day": (np.int32, _ORDINAL.format("happened_first")),
    "last_day": (np.int32, _ORDINAL.format("happened_last")),
    "at": (np.float64, "at"),
    "expires": (np.float64, "coalesce(expires, 1e18)"),
    # Only the person's own mention renews a memory, never the robot's recall of it.
    "renewed": (
        np.float64,
        """CASE WHEN kind = 'turn' THEN at ELSE coalesce((
            SELECT max(said.at) FROM sources JOIN memories said ON said.row = turn WHERE memory = memories.row
        ), at) END""",
    ),
    # The turn in whose surroundings it is read: itself, or its latest source.
    "anchor": (
        np.int32,
        "CASE WHEN kind = 'turn' THEN row ELSE coalesce((SELECT max(turn) FROM sources WHERE memory = row), row) END",
    ),
}
_READ = np.dtype(
    [*((name, kind) for name, (kind, _) in _FROM_STORE.items()), ("speaker", object), ("conversation", object)]
)
_SELECT = f"SELECT {', '.join(sql for _, sql in _FROM_STORE.values())}, speaker, conversation FROM memories"
ENTRY = np.dtype(
    [*((name, kind) for name, (kind, _) in _FROM_STORE.items()), ("speaker", np.int32), ("conversation", np.int32)],
    align=True,
)


def read_entries(db: apsw.Connection, rows: Collection[int] | None = None) -> Entries:
    cursor = db.execute(_SELECT) if rows is None else db.execute(f"{_SELECT} WHERE row {IN_LIST}", (as_list(rows),))
    return np.fromiter(cursor, _READ)


class Table:
    """Row 0 is never a memory, so 0 stands for "none" among neighbours, speakers and conversations."""

    def __init__(self) -> None:
        self.entries: Entries = np.zeros(1, ENTRY)
        self.before: Rows = np.zeros(1, np.int64)
        self.after: Rows = np.zeros(1, np.int64)
        self.count = 0
        self.latest = [float("-inf")] * len(CHANNELS)
        """For each channel, a moment after which nothing was said on it."""
        self.speakers: dict[str | None, int] = {None: 0}
        self.conversations: dict[str | None, int] = {None: 0}

    def __len__(self) -> int:
        return len(self.entries)

    def apply(self, changed: Rows, fresh: Entries) -> None:
        """`fresh` is from `read_entries`; the changed rows that it lacks were deleted."""
        self._grow(int(changed.max(initial=0)) + 1)
        old = self.entries[changed]
        self.entries[changed] = 0
        rows = fresh["row"]
        for name in _FROM_STORE:
            self.entries[name][rows] = fresh[name]
        for name, numbers in (("speaker", self.speakers), ("conversation", self.conversations)):
            self.entries[name][rows] = [numbers.setdefault(label, len(numbers)) for label in fresh[name]]
        new = self.entries[changed]
        moved = (old["at"] != new["at"]) | (old["conversation"] != new["conversation"])
        if moved.any():
            self.before[changed[moved]] = self.after[changed[moved]] = 0
            self._link(np.union1d(old["conversation"][moved], new["conversation"][moved]))
        self.latest = [
            float(fresh["at"][fresh["channel"] == number].max(initial=latest))
            for number, latest in enumerate(self.latest)
        ]
        self.count += int(new["live"].sum()) - int(old["live"].sum())

    def _grow(self, size: int) -> None:
        if size > len(self):
            spare = size - len(self) + size // 8 + 64
            self.entries, self.before, self.after = (
                np.concatenate([column, np.zeros(spare, column.dtype)], dtype=column.dtype)
                for column in (self.entries, self.before, self.after)
            )

    def _link(self, conversations: NDArray[np.int32]) -> None:
        wanted = np.zeros(len(self.conversations), bool)
        wanted[conversations[conversations > 0]] = True
        rows = np.flatnonzero(wanted[self.entries["conversation"]] & (self.entries["kind"] == TURN))
        conversation, at = self.entries["conversation"][rows], self.entries["at"][rows]
        order = np.lexsort((rows, at, conversation))
        rows = rows[order]
        joined = (np.diff(conversation[order]) == 0) & (np.diff(at[order]) < NEIGHBOUR_GAP_SECONDS)
        self.before[rows] = self.after[rows] = 0
        self.before[rows[1:][joined]] = rows[:-1][joined]
        self.after[rows[:-1][joined]] = rows[1:][joined]
