"""The robot's replies that repeat what a person told it. They are forgotten and kept private with it."""

from collections.abc import Collection, Iterator
from itertools import takewhile
from typing import Any

import apsw

from robotmem.store import records
from robotmem.store.profile import read_profile
from robotmem.store.records import IN_LIST, Record, as_list
from robotmem.text.echo import repeats
from robotmem.text.terms import terms

_MOST_IN_ONE_ANSWER = 8


def replies_to(db: apsw.Connection, told: Collection[Record], drawn_on: Collection[str]) -> list[Record]:
    """The replies that repeat any of `told`, or that say they used one of the ids in `drawn_on`."""
    found = records.select(
        db,
        f"""INDEXED BY memories_using_others WHERE used IS NOT NULL
        AND EXISTS (SELECT 1 FROM json_each(used) WHERE value {IN_LIST})""",
        as_list(drawn_on),
    )
    index = _Index(db, {record.row for record in told})
    for said in told:
        found += (reply for reply in _answers(db, said) if repeats(reply.text, said.text, answers=True))
        found += index.echoes(said)
    return list({reply.row: reply for reply in found}.values())


def _answers(db: apsw.Connection, said: Record) -> Iterator[Record]:
    following = records.select(
        db,
        "WHERE conversation = ? AND kind = 'turn' AND at >= ?2 AND (at, row) > (?2, ?3) ORDER BY at, row LIMIT ?",
        said.conversation,
        said.at,
        said.row,
        _MOST_IN_ONE_ANSWER,
    )
    # The person may have gone on talking before the robot answered.
    start = next((place for place, turn in enumerate(following) if turn.role == "assistant"), len(following))
    return takewhile(lambda turn: turn.role == "assistant", following[start:])


class _Index:
    """Looks each term up once, however many turns hold it."""

    def __init__(self, db: apsw.Connection, told: set[int]) -> None:
        self._db, self._told = db, told
        self._own_name = set(terms(read_profile(db).name or ""))
        self._replies: dict[str, set[int]] = {}
        self._only_here: set[str] = set()

    def echoes(self, said: Record) -> list[Record]:
        telling = set(terms(said.text))
        holders = {term: self._holding(term) for term in telling}
        enough = (len(telling) + 1) // 2
        likely = [
            row
            for row in set().union(*holders.values())
            if sum(row in rows for rows in holders.values()) >= enough
            or any(row in holders[term] for term in telling & self._only_here)
        ]
        replies = records.by_rows(self._db, likely).values()
        return [
            reply
            for reply in replies
            if reply.at >= said.at and repeats(reply.text, said.text, only_here=self._only_here)
        ]

    def _holding(self, term: str) -> set[int]:
        if term not in self._replies:
            holders: list[Any] = self._db.execute(
                """SELECT row, role FROM words CROSS JOIN memories ON row = words.rowid
                WHERE origin != 'learned' AND words MATCH ?""",
                (f'"{term}"',),
            ).fetchall()
            self._replies[term] = {row for row, role in holders if role == "assistant"}
            if term not in self._own_name and all(role == "assistant" or row in self._told for row, role in holders):
                self._only_here.add(term)
        return self._replies[term]
