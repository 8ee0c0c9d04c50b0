"""Forgetting on the hub. Replicas do the same for whatever they derived or have not yet sent."""

from collections.abc import Collection, Iterable

from robotmem.hub.echoes import Echoes
from robotmem.hub.ledger import Ledger
from robotmem.protocol.changes import Source
from robotmem.protocol.shapes import OWN_ID_PREFIX


def bury(ledger: Ledger, ids: Iterable[str]) -> None:
    """Leaves nothing of each id but the fact that it was erased."""
    new = set(ids)
    new -= ledger.present("erased", new)
    ledger.remove("sources", new)
    ledger.remove("marks", new)
    ledger.remove("sealed", new)
    ledger.put("erased", dict.fromkeys(sorted(new)))


def dependents(ledger: Ledger, ids: set[str], held: Collection[Source]) -> set[str]:
    """The edited memories that rest on these ids, and the robot's replies that drew on them or repeat them."""
    found, echoes = set(), Echoes([source for source in held if source.role == "user"], ledger.standing.name)
    for other in ledger.sources_by_time():
        echoes.read(other)
        if not ids.isdisjoint((*other.sources, *other.used)):
            found.add(other.id)
    return found | echoes.replies()


def dependents_of_turns(ledger: Ledger, erased: Iterable[str]) -> set[str]:
    """What a replica would have erased too, had it known of it.

    Only a person's own turns take anything along: a memory's grave may come from `purge memories`, which keeps replies.
    """
    said = [source for source in ledger.sources(erased).values() if source.kind == "turn" and source.role == "user"]
    return dependents(ledger, {source.id for source in said}, said) if said else set()


def orphans(ledger: Ledger, sources: Collection[Source]) -> set[str]:
    """Those of the newcomers that were made from a turn that has been erased since."""
    made_from = {id for source in sources for id in (*source.sources, *source.used) if not id.startswith(OWN_ID_PREFIX)}
    gone = ledger.present("erased", made_from)
    return {source.id for source in sources if not gone.isdisjoint((*source.sources, *source.used))}
