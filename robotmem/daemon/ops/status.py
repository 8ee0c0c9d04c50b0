"""Health and progress."""

from collections.abc import Iterator
from contextlib import suppress

from robotmem.daemon import care, failures
from robotmem.daemon.lanes import Lane
from robotmem.daemon.ops.sync import sync_state
from robotmem.daemon.people import Person
from robotmem.daemon.routing import handles
from robotmem.daemon.service import Daemon
from robotmem.protocol.memory import Pending, Status, StatusReply
from robotmem.store import files, vectors
from robotmem.store.connections import SIGNS_OF_DAMAGE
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
        problems=[*models.problems, *_storage_problems(daemon, request.person)],
    )
    if request.person is None:
        for held in daemon.people.held():
            # One person's fault, or their leaving memory just now, is no reason to fail a health check.
            with suppress(*failures.STORAGE_FAULTS, *SIGNS_OF_DAMAGE):
                _add_progress(daemon, held, reply)
        return reply
    with daemon.people.find(request.person, active=False) as person:
        if person:
            _add_progress(daemon, person, reply)
            reply.consent, reply.name = person.profile.enabled, person.profile.name
            reply.timezone, reply.sync = str(person.profile.zone), sync_state(daemon, person)
    return reply


def _storage_problems(daemon: Daemon, person: str | None) -> Iterator[str]:
    if problem := care.disk_problem(daemon.people):
        yield problem
    for file in files.set_aside_in(daemon.settings.data_dir):
        if person is None or file == files.set_aside(daemon.people.path(person)):
            yield f"a damaged store was set aside as {file}"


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
