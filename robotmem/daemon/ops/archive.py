"""Operations behind `robotmem export` and `robotmem import`."""

from robotmem.daemon.lanes import Lane
from robotmem.daemon.routing import handles
from robotmem.daemon.service import Daemon
from robotmem.protocol import archive as op
from robotmem.protocol.envelope import RequestError
from robotmem.store import archive, restoring


@handles(op.Export, Lane.READ)
def export(daemon: Daemon, request: op.Export) -> op.ExportReply:
    with daemon.people.find(request.person) as person:
        if not person or person.profile.person is None:
            raise RequestError("not_found", "nothing is kept for this person")
        with person.store.reading() as db:
            entries, cursor = archive.page(db, request.cursor)
            return op.ExportReply(entries=entries, next=cursor, total=None if request.cursor else archive.count(db))


@handles(op.Import, Lane.WRITE)
def import_entries(daemon: Daemon, request: op.Import) -> op.ImportReply:
    with daemon.people.consenting(request.person) as person:
        if request.dry_run:
            with person.store.reading() as db:
                return op.ImportReply(outcomes=[restoring.judge(db, entry) for entry in request.entries])
        clock = daemon.clock.read()
        with person.store.transaction() as db:
            outcomes = restoring.restore(db, request.entries, clock)
        daemon.dating.note(person, clock)
        return op.ImportReply(outcomes=outcomes)
