"""Sends a history to the daemon: all of it is checked before any of it is stored."""

import time
from collections import Counter
from collections.abc import Callable, Iterator, Sequence

from pydantic import BaseModel

from robotmem.client import Client
from robotmem.errors import RobotmemError
from robotmem.importers.history import History
from robotmem.importers.rows import BadFile, quote
from robotmem.protocol.archive import Entry, Import, MemoryEntry, Outcome, TurnEntry
from robotmem.protocol.envelope import MAX_BATCH, MAX_REQUEST_BYTES, RequestError

_ENTRY_BYTES = MAX_REQUEST_BYTES - 4096  # the rest is for the envelope
_BUSY_PAUSES = (0.1, 0.5, 2.0, 5.0)
_WHY_SKIPPED = {
    "turn": "without words",
    "memory": "learned, and so to be learned again",
    "forgotten": "forgotten in the file but still kept here",
}

Batch = Sequence[tuple[str, Entry]]


class Interrupted(RobotmemError):
    """The daemon or its disk failed after the check, so a part may be stored."""


class Report(BaseModel):
    """Counts of turns and memories."""

    format: str
    dry_run: bool
    stored: int
    duplicates: int
    forgotten: int
    skipped: dict[str, int]
    undated: int


def load(client: Client, person: str, history: History, dry_run: bool, advance: Callable[[str, int], None]) -> Report:
    batches = list(_batches(history.entries))

    def run(step: str, dry_run: bool) -> Iterator[tuple[Entry, Outcome]]:
        for batch in batches:
            outcomes = _send(client, Import(person=person, entries=[entry for _, entry in batch], dry_run=dry_run))
            for (place, entry), outcome in zip(batch, outcomes, strict=True):
                if outcome == "conflict" and isinstance(entry, TurnEntry):
                    raise _conflict(place, entry)
                yield entry, outcome
            advance(step, len(batch))

    report = _report(history, run("Checking", dry_run=True), dry_run=True)
    if dry_run:
        return report
    try:
        return _report(history, run("Storing", dry_run=False), dry_run=False)
    except RobotmemError as error:
        raise Interrupted(f"{error}. A part of the file may be stored; importing it again adds only the rest") from None


def _batches(entries: Batch) -> Iterator[Batch]:
    start = size = 0
    for index, (place, entry) in enumerate(entries):
        length = len(entry.model_dump_json(exclude_unset=True).encode()) + 1
        if length > _ENTRY_BYTES:
            raise BadFile(place, "the entry is larger than 1 MiB; shorten it")
        if index - start == MAX_BATCH or size + length > _ENTRY_BYTES:
            yield entries[start:index]
            start, size = index, 0
        size += length
    if entries:
        yield entries[start:]


def _send(client: Client, request: Import) -> list[Outcome]:
    for pause in _BUSY_PAUSES:
        try:
            return client.send(request).outcomes
        except RequestError as error:
            if error.code != "busy":
                raise
            time.sleep(pause)
    return client.send(request).outcomes


def _conflict(place: str, turn: TurnEntry) -> BadFile:
    return BadFile(
        place,
        f"the turn {quote(turn.id)} is already stored with other words; give it a higher revision to replace that "
        "one, or add --ignore-ids if the file's ids are its own",
    )


def _report(history: History, results: Iterator[tuple[Entry, Outcome]], dry_run: bool) -> Report:
    counts: Counter[Outcome] = Counter()
    skipped = history.skipped.copy()
    for entry, outcome in results:
        if outcome == "skipped":
            skipped[_WHY_SKIPPED[entry.type]] += 1
        elif isinstance(entry, TurnEntry | MemoryEntry):
            counts[outcome] += 1
    return Report(
        format=history.format,
        dry_run=dry_run,
        stored=counts["stored"],
        duplicates=counts["duplicate"],
        forgotten=counts["forgotten"],
        skipped=skipped,
        undated=history.undated,
    )
