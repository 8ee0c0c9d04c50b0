"""What is in mind at every turn, whatever is said: core facts, standing requests, plans and aliases."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from datetime import date, timedelta

import apsw

from robotmem.protocol.shapes import CoreFact
from robotmem.store import records
from robotmem.store.records import Record
from robotmem.text.terms import terms

MOST_CORE_FACTS = 24
MOST_PER_KEY = 6
MOST_REQUESTS = 8
MOST_READ = 100
# After this it would be odd to ask.
FOLLOW_UP_FOR = timedelta(days=14)
# Those that can keep a child safe come first, because a short prompt drops the last.
_KEY_ORDER = {key: place for place, key in enumerate(["name", "allergies", "home", "school", "work", "family"])}
_KEY_BY_TERM = {
    term: key
    for key, asking in {
        "home": "live address",
        "work": "work job",
        "school": "school",
        "age": "age old",
        "allergies": "allergic allergy",
    }.items()
    for term in terms(asking)
}


@dataclass(frozen=True)
class Standing:
    """Each list is newest first."""

    core: list[Record] = field(default_factory=list)
    requests: list[Record] = field(default_factory=list)
    plans: list[Record] = field(default_factory=list)
    aliases: dict[str, list[tuple[frozenset[str], tuple[str, ...]]]] = field(default_factory=dict)
    """From a term to each phrase that starts with it, and the terms that the phrase stands for."""

    def core_facts(self, name: str | None, now: float, others_present: bool) -> list[CoreFact]:
        counts: Counter[str] = Counter()
        facts = []
        for record in _current(self.core, now, others_present):
            key = record.core_key or ""
            counts[key] += 1
            if counts[key] <= MOST_PER_KEY:
                facts.append(CoreFact(id=record.id, key=key, value=record.core_value or ""))
        if name and not counts["name"]:
            facts.append(CoreFact(id="profile", key="name", value=name))
        return sorted(facts, key=lambda fact: _KEY_ORDER.get(fact.key, len(_KEY_ORDER)))[:MOST_CORE_FACTS]

    def core_rows(self, term: str) -> list[int]:
        """The core facts that a word asks for: "live" finds a home, in whatever words it was told."""
        key = _KEY_BY_TERM.get(term)
        return [record.row for record in self.core if record.core_key == key] if key else []

    def standing_requests(self, now: float, others_present: bool) -> list[str]:
        return [record.text for record in _current(self.requests, now, others_present)][:MOST_REQUESTS]

    def due_plans(self, today: date, others_present: bool) -> list[Record]:
        return [
            plan
            for plan in self.plans
            if plan.happened_first and plan.happened_last
            if plan.happened_first <= today <= plan.happened_last + FOLLOW_UP_FOR and may_show(plan, others_present)
        ]


def may_show(record: Record, others_present: bool) -> bool:
    return not others_present or (record.examined and not record.private)


def _current(kept: Iterable[Record], now: float, others_present: bool) -> Iterator[Record]:
    return (record for record in kept if record.status_at(now) == "active" and may_show(record, others_present))


def read_standing(db: apsw.Connection) -> Standing:
    def newest(condition: str) -> list[Record]:
        # The first part is the condition of the partial index, which SQLite needs in order to use it.
        where = f"WHERE (core_key IS NOT NULL OR plan OR kind = 'self') AND {condition}"
        return records.select(db, f"{where} ORDER BY at DESC LIMIT ?", MOST_READ)

    standing = Standing(
        core=newest("status = 'active' AND core_key IS NOT NULL AND core_value IS NOT NULL"),
        requests=newest("status = 'active' AND kind = 'self'"),
        plans=newest("status IN ('active', 'expired') AND plan"),
    )
    for phrase, name in db.execute("SELECT phrase, name FROM aliases"):
        for said, meant in ((terms(phrase), terms(name)), (terms(name), terms(phrase))):
            if said and meant:
                standing.aliases.setdefault(said[0], []).append((frozenset(said), tuple(meant)))
    return standing
