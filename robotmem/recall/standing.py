"""What is in mind at every turn, whatever is said: core facts, standing requests, plans and aliases."""

from dataclasses import dataclass, field

import apsw

from robotmem.store import records
from robotmem.store.records import Record
from robotmem.text.terms import terms


@dataclass(frozen=True)
class Standing:
    core: list[Record] = field(default_factory=list)
    requests: list[Record] = field(default_factory=list)
    plans: list[Record] = field(default_factory=list)
    aliases: dict[str, list[tuple[frozenset[str], tuple[str, ...]]]] = field(default_factory=dict)
    """From a term to each phrase that holds it, and the terms that the phrase stands for."""


def read_standing(db: apsw.Connection) -> Standing:
    """Each list is newest first."""
    kept = records.select(
        db, "WHERE (core_key IS NOT NULL OR plan OR kind = 'self') AND status = 'active' ORDER BY at DESC"
    )
    standing = Standing(
        core=[record for record in kept if record.core_key and record.core_value],
        requests=[record for record in kept if record.kind == "self"],
        plans=[record for record in kept if record.plan and record.happened_first],
    )
    for phrase, name in db.execute("SELECT phrase, name FROM aliases"):
        for said, meant in ((terms(phrase), terms(name)), (terms(name), terms(phrase))):
            if said and meant:
                standing.aliases.setdefault(said[0], []).append((frozenset(said), tuple(meant)))
    return standing
