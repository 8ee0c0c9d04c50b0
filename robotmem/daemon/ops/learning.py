"""Operations on what has been learned."""

from robotmem.daemon.lanes import Lane
from robotmem.daemon.routing import handles
from robotmem.daemon.service import Daemon
from robotmem.learn.graph import graph
from robotmem.protocol import learning as op
from robotmem.protocol.envelope import RequestError
from robotmem.store import audit, erasure, reassignment


@handles(op.Consolidate, Lane.SLOW)
def consolidate(daemon: Daemon, request: op.Consolidate) -> op.ConsolidateReply:
    with daemon.people.find(request.person) as person:
        if not person:
            return op.ConsolidateReply()
        reply = daemon.learning.finish(person, person.profile.seconds(request.at) if request.at else None)
        reply.indexed = daemon.indexing.finish(person)
        return reply


@handles(op.Reassign, Lane.WRITE)
def reassign(daemon: Daemon, request: op.Reassign) -> op.ReassignReply:
    if request.to == request.person:
        raise RequestError("bad_request", "to: must be another person")
    with daemon.people.find(request.person) as person, daemon.people.consenting(request.to) as heir:
        if not person:
            raise RequestError("not_found", "nothing is kept for this person")
        with person.store.reading() as db:
            leaving = reassignment.leaving(db, request.ids)
        # They arrive before they leave, so a kill in between loses nothing and the request can be sent again.
        with heir.store.transaction() as db:
            arrived = reassignment.take_in(db, leaving)
        with person.store.transaction() as db:
            erasure.erase(db, erasure.reach(db, [turn.record.id for turn in leaving]))
        daemon.learning.heard(heir, arrived)
    return op.ReassignReply(moved=len(leaving))


@handles(op.Graph, Lane.READ)
def show_graph(daemon: Daemon, request: op.Graph) -> op.GraphReply:
    with daemon.people.find(request.person, active=False) as person:
        if not person:
            return op.GraphReply(nodes=[], edges=[])
        with person.store.reading() as db:
            return graph(db, person.profile.seconds(request.at) if request.at else None)


@handles(op.Audit, Lane.READ)
def show_audit(daemon: Daemon, request: op.Audit) -> op.AuditReply:
    with daemon.people.find(request.person, active=False) as person:
        if not person:
            return op.AuditReply(entries=[])
        with person.store.reading() as db:
            return op.AuditReply(entries=audit.latest(db, request.memory, request.limit))
