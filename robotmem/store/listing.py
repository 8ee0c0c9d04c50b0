"""Pages through memories, newest first."""

import re

import apsw

from robotmem.protocol.envelope import RequestError
from robotmem.protocol.shapes import Kind, MemoryStatus
from robotmem.store import records
from robotmem.store.records import Record
from robotmem.store.schema import Value

STATUS_AT = "CASE WHEN status = 'active' AND expires <= ? THEN 'expired' ELSE status END"


def page(
    db: apsw.Connection, kind: Kind | None, status: MemoryStatus, now: float, limit: int, cursor: str | None
) -> tuple[list[Record], str | None]:
    """The cursor is a position, so that writes between two pages neither repeat nor hide a memory."""
    bindings: list[Value]
    if kind == "turn":
        where, bindings = "kind = 'turn' AND ? IN ('active', status)", [status]
    else:
        where, bindings = f"kind != 'turn' AND kind = coalesce(?, kind) AND {STATUS_AT} = ?", [kind, now, status]
    if cursor:
        where += " AND (at, row) < (?, ?)"
        bindings += _position(cursor)
    found = records.select(db, f"WHERE {where} ORDER BY at DESC, row DESC LIMIT ?", *bindings, limit + 1)
    shown = found[:limit]
    return shown, f"{shown[-1].at!r}/{shown[-1].row}" if len(found) > limit else None


def _position(cursor: str) -> tuple[float, int]:
    if not (found := re.fullmatch(r"(-?\d+\.?\d*(?:e-\d+)?)/(\d{1,18})", cursor)):
        raise RequestError("bad_request", "cursor: not a value that `list` returned")
    return float(found[1]), int(found[2])
