"""The hub's side of an exchange with a replica."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Self, TypeVar

from robotmem.hub import erasure
from robotmem.hub.ledger import EntryType, Ledger
from robotmem.protocol.changes import PAGE_BYTES, PAGE_CHANGES, Changes, Mark, Source
from robotmem.protocol.envelope import RequestError
from robotmem.protocol.hub import Answer, Offer

Ranked = TypeVar("Ranked", Source, Mark)
Key = tuple[EntryType, str]


@dataclass
class Cursor:
    """How far a replica has read. Statements have their own place, so that they overtake any backlog of sources."""

    statements: int
    sources: int
    version: str
    """The latest version that the replica has relied on, by reading or by writing."""

    @classmethod
    def parse(cls, text: str | None) -> Self | None:
        found = re.fullmatch(r"(\d{1,18})\.(\d{1,18})\.(\w+)", text or "", re.ASCII)
        return cls(int(found[1]), int(found[2]), found[3]) if found else None

    def __str__(self) -> str:
        return f"{self.statements}.{self.sources}.{self.version}"


def exchange(ledger: Ledger, offer: Offer) -> Answer:
    ledger.adopt(ledger.standing.merged(offer.standing))
    ledger.save()
    standing, cursor = ledger.standing, Cursor.parse(offer.cursor)
    if cursor is None or not ledger.has_had(cursor.version):
        start = Cursor(0, 0, ledger.version)
        return Answer(outcome="start", standing=standing, cursor=str(start), version=ledger.version)
    if (offer.standing.epoch, offer.standing.withdrawals) != (standing.epoch, standing.withdrawals):
        return Answer(outcome="behind", standing=standing, cursor=offer.cursor, version=ledger.version)
    known = _take(ledger, offer.changes)
    ledger.save()
    cursor.version = ledger.version
    changes, remaining = _next_page(ledger, cursor, known)
    return Answer(
        outcome="accepted",
        standing=standing,
        cursor=str(cursor),
        version=ledger.version,
        changes=changes,
        remaining=remaining,
    )


def _take(ledger: Ledger, changes: Changes) -> set[Key]:
    """Merges the changes in, and returns the entries that need not be sent back."""
    if changes.sources and not ledger.standing.enabled:
        raise RequestError("no_consent", "this person's memory is off, so only statements can be offered")
    erasure.bury(ledger, [*changes.erased, *erasure.dependents_of_turns(ledger, changes.erased)])
    erasure.bury(ledger, erasure.orphans(ledger, changes.sources))
    ids = [*changes.sealed, *(mark.id for mark in changes.marks), *(source.id for source in changes.sources)]
    gone = ledger.present("erased", ids)
    ledger.put("sealed", dict.fromkeys(set(changes.sealed) - gone - ledger.present("sealed", changes.sealed)))
    marks = [mark for mark in changes.marks if mark.id not in gone]
    sources = [source for source in changes.sources if source.id not in gone]
    known = _merge(ledger, "marks", marks, ledger.marks(mark.id for mark in marks))
    known |= _merge(ledger, "sources", sources, ledger.sources(source.id for source in sources))
    return known | {("erased", id) for id in changes.erased} | {("sealed", id) for id in changes.sealed}


def _merge(ledger: Ledger, type: EntryType, offered: Sequence[Ranked], held: Mapping[str, Ranked]) -> set[Key]:
    """Where the offer loses, the winner moves to the end of the order, so that the replica is sure to read it."""
    moved: dict[str, Ranked] = {}
    for new in offered:
        old = moved.get(new.id) or held.get(new.id)
        if old is None or old.rank != new.rank:
            moved[new.id] = old if old and old.rank > new.rank else new
    ledger.put(type, moved)
    return {(type, new.id) for new in offered if moved.get(new.id, new) is new}


def _next_page(ledger: Ledger, cursor: Cursor, known: set[Key]) -> tuple[Changes, int]:
    """Moves the cursor past the page. Statements come alone, so that a replica with a full disk can apply them."""
    page = _Page(ledger, known)
    cursor.statements, remaining = page.fill(cursor.statements, is_source=False)
    if not ledger.standing.enabled:
        return page.changes, remaining
    if page.changes.count:
        return page.changes, remaining + ledger.count_after(cursor.sources, is_source=True)
    cursor.sources, remaining = page.fill(cursor.sources, is_source=True)
    return page.changes, remaining


class _Page:
    def __init__(self, ledger: Ledger, known: set[Key]) -> None:
        self.changes = Changes()
        self._ledger, self._known, self._bytes = ledger, known, 0

    def fill(self, seq: int, is_source: bool) -> tuple[int, int]:
        """Returns the place reached, and how many entries come after it."""
        limit = PAGE_CHANGES + len(self._known) + 1
        for next_seq, type, id, body in self._ledger.read_after(seq, is_source, limit):
            if (type, id) not in self._known:
                if self.changes.count >= PAGE_CHANGES or self._bytes >= PAGE_BYTES:
                    return seq, self._ledger.count_after(seq, is_source)
                self._add(type, id, body)
            seq = next_seq
        return self._ledger.seq, 0

    def _add(self, type: EntryType, id: str, body: str | None) -> None:
        self._bytes += len((body or id).encode())
        if body is None:
            getattr(self.changes, type).append(id)
        elif type == "marks":
            self.changes.marks.append(Mark.model_validate_json(body))
        else:
            self.changes.sources.append(Source.model_validate_json(body))
