"""The rows of `claims`, and which of them bear on one another."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

import apsw
from pydantic import TypeAdapter

from robotmem.store.records import IN_LIST, Record, as_list
from robotmem.store.schema import Value
from robotmem.text.claims import Claim
from robotmem.text.gist import ENDED, SLOTS_A_MOVE_REPLACES, Gist, contradicts, repeats

_WORDING = TypeAdapter(Claim)
_GIST = TypeAdapter(Gist)
_SELECT = "SELECT row, id, source, leans_on, memory, at, place, muted, wording, gist FROM claims"


@dataclass(repr=False)
class Held:
    """A claim in the store."""

    row: int
    id: str
    source: int
    leans_on: int | None
    memory: int
    at: float
    place: int
    muted: bool
    wording_json: str
    gist_json: str | None

    @cached_property
    def claim(self) -> Claim:
        return _WORDING.validate_json(self.wording_json)

    @cached_property
    def gist(self) -> Gist | None:
        return _GIST.validate_json(self.gist_json) if self.gist_json else None

    @property
    def order(self) -> tuple[float, int, int]:
        """When it was said. Turns that were given one time are in the order of their batch."""
        return self.at, self.source, self.place


def select(db: apsw.Connection, clause: str, *bindings: Value) -> list[Held]:
    return [Held(*values) for values in db.execute(f"{_SELECT} {clause}", bindings)]


def of_memory(db: apsw.Connection, row: int) -> list[Held]:
    """Earliest first."""
    return select(db, "WHERE memory = ? ORDER BY at, source, place", row)


def insert(db: apsw.Connection, id: str, source: Record, place: int, claim: Claim, memory: int) -> int:
    gist = claim.gist
    db.execute(
        """INSERT INTO claims (id, source, leans_on, memory, at, place, subject, slot, value, wording, gist)
        VALUES (?, ?, (SELECT row FROM memories WHERE id = ?), ?, ?, ?, ?, ?, ?, ?, ?)""",
        (id, source.row, claim.leans_on, memory, source.at, place)
        + ((gist.subject, gist.slot, _spaced(gist.value)) if gist else (None, None, None))
        + (_wording(claim), _GIST.dump_json(gist, exclude_defaults=True).decode() if gist else None),
    )
    row = db.last_insert_rowid()
    db.executemany(
        "INSERT OR IGNORE INTO mentions VALUES (?, ?, ?, ?, ?, ?, ?)",
        [(row, one.key, one.name, one.type, one.role, one.relation, one.related) for one in claim.mentions],
    )
    return row


def recategorise(db: apsw.Connection, held: Held, category: str) -> None:
    db.execute(
        "UPDATE claims SET wording = ? WHERE row = ?", (_wording(replace(held.claim, category=category)), held.row)
    )


def repeating(db: apsw.Connection, gist: Gist) -> list[Held]:
    return [held for held in _near(db, gist) if held.gist and repeats(gist, held.gist)]


def clashing(db: apsw.Connection, held: Held, after: Held | None = None) -> Iterator[Held]:
    """The claims of other memories that contradict this one, or that it contradicts. Earliest first."""
    if not held.gist or held.muted:
        return
    near = [other for other in _near(db, held.gist) if not after or other.order > after.order]
    for other in sorted(near, key=lambda claim: claim.order):
        earlier, later = sorted((held, other), key=lambda claim: claim.order)
        assert earlier.gist and later.gist
        # "I speak French, I speak Welsh": what one breath lists does not replace itself.
        listed = earlier.source == later.source and not (
            later.gist.negated or later.gist.corrects or earlier.gist.negated
        )
        if other.memory != held.memory and not other.muted and not listed and contradicts(later.gist, earlier.gist):
            yield other


def _near(db: apsw.Connection, gist: Gist) -> list[Held]:
    """A superset of the claims that can repeat or contradict a gist, found without reading them all."""
    if gist.slot == ENDED:
        word = f'"{min(gist.value)}"' if gist.value else ""
        return select(db, "WHERE subject = ?1 AND (instr(gist, ?2) OR slot = ?3)", gist.subject, word, ENDED)
    slots = SLOTS_A_MOVE_REPLACES if gist.slot in SLOTS_A_MOVE_REPLACES else {gist.slot}
    found = select(db, "WHERE subject = ? AND slot = ?", gist.subject, ENDED)
    if gist.is_attribute:
        return found + select(db, f"WHERE subject = ? AND slot {IN_LIST}", gist.subject, as_list(slots))
    if gist.slot == "have":
        shares = "EXISTS (SELECT 1 FROM json_each(?) word WHERE instr(claims.value, ' ' || word.value || ' '))"
        return found + select(
            db, f"WHERE subject = ? AND slot = 'have' AND {shares}", gist.subject, as_list(gist.value)
        )
    return found + select(
        db, "WHERE subject = ? AND slot = ? AND value = ?", gist.subject, gist.slot, _spaced(gist.value)
    )


def _spaced(stems: frozenset[str]) -> str:
    return f" {' '.join(sorted(stems))} "


def _wording(claim: Claim) -> str:
    return _WORDING.dump_json(claim, exclude={"gist", "mentions", "leans_on"}, exclude_defaults=True).decode()
