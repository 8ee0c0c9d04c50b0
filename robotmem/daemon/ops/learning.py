"""Operations on what has been learned."""

from robotmem.daemon.lanes import Lane
from robotmem.daemon.routing import handles
from robotmem.daemon.service import Daemon
from robotmem.protocol.learning import Consolidate, ConsolidateReply


@handles(Consolidate, Lane.SLOW)
def consolidate(daemon: Daemon, request: Consolidate) -> ConsolidateReply:
    with daemon.people.find(request.person) as person:
        return ConsolidateReply(indexed=daemon.indexing.finish(person) if person else 0)
