"""Health and progress."""

from robotmem.daemon.lanes import Lane
from robotmem.daemon.ops.sync import sync_state
from robotmem.daemon.people import Person
from robotmem.daemon.routing import handles
from robotmem.daemon.service import Daemon
from robotmem.protocol.memory import Pending, Status, StatusReply
from robotmem.store import vectors
from robotmem.version import __version__


@handles(Status, Lane.READ)
def status(daemon: Daemon, request: Status) -> StatusReply:
    models = daemon.models
    reply = StatusReply(
        version=__version__,
        ready=models.ready,
        pending=Pending(index=0, learn=0),
        indexed=0,
        eligible=0,
        llm=models.worker.state,
        embedder=models.embedder_state,
        consent=None if request.person is None else False,
        problems=models.problems,
    )
    for id in [request.person] if request.person else [person.id for person in daemon.people.held()]:
        with daemon.people.find(id, active=False) as person:
            if person:
                _add_progress(daemon, person, reply)
            if person and request.person:
                reply.consent, reply.name = person.profile.enabled, person.profile.name
                reply.timezone, reply.sync = str(person.profile.zone), sync_state(daemon, person)
    return reply


def _add_progress(daemon: Daemon, person: Person, reply: StatusReply) -> None:
    embedder = daemon.models.embedder
    with person.store.reading() as db:
        progress = vectors.progress(db, embedder.fingerprint if embedder else None)
    reply.pending.index += progress.waiting
    reply.indexed += progress.indexed_turns
    reply.eligible += progress.turns
    reply.pending.learn += daemon.learning.pending(person)
    reply.learn_failures += daemon.learning.failures(person)
    # A commit is visible to readers a moment before the index in memory has followed it.
    reply.pending.index = max(reply.pending.index, int(person.mind.catching_up))
