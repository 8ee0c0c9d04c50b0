"""Operations that write, review and erase a person's memory."""

from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext

from robotmem.daemon.lanes import Lane
from robotmem.daemon.people import Person
from robotmem.daemon.routing import handles
from robotmem.daemon.service import Daemon
from robotmem.protocol import memory as op
from robotmem.protocol.envelope import Done, RequestError
from robotmem.store import dating, edits, erasure, files, listing, privacy, records, sources, vectors
from robotmem.store.profile import set_consent


@handles(op.Consent, Lane.WRITE)
def consent(daemon: Daemon, request: op.Consent) -> op.ConsentReply:
    with _room(daemon, needed=not request.enabled), daemon.people.create(request.person) as person:
        with person.store.transaction() as db:
            # Someone who declines is not introduced: the refusal is all that is kept.
            name, timezone = (
                (request.name, request.timezone) if request.enabled or person.profile.name else (None, None)
            )
            set_consent(db, person.id, request.enabled, daemon.clock.now(), name, timezone)
        profile = person.profile
    assert profile.since is not None
    daemon.speech.warming.wake(request.person)
    return op.ConsentReply(enabled=profile.enabled, since=profile.local(profile.since))


@handles(op.Observe, Lane.WRITE)
def observe(daemon: Daemon, request: op.Observe) -> op.ObserveReply:
    with daemon.people.consenting(request.person) as person:
        clock = daemon.clock.read()
        turns = daemon.speech.with_uses(person, request.turns, clock.now)
        with person.store.transaction() as db:
            observed = sources.observe(db, turns, clock.now)
            dating.stamp(db, observed.stored, clock)
        daemon.dating.note(person, clock)
        daemon.learning.heard(person, observed.stored)
        daemon.speech.warming.wake(person.id)
    return op.ObserveReply(stored=len(observed.stored), duplicates=observed.duplicates, skipped=observed.skipped)


@handles(op.Remember, Lane.WRITE)
def remember(daemon: Daemon, request: op.Remember) -> op.MemoryReply:
    with daemon.people.consenting(request.person) as person:
        clock = daemon.clock.read()
        at = person.profile.seconds(request.at) if request.at else clock.now
        with person.store.transaction() as db:
            record = sources.remember(db, request.text, request.kind, at, request.key)
            dating.stamp(db, [record], clock)
        daemon.dating.note(person, clock)
        daemon.learning.heard(person, [record])
        return _as_it_stands(person, record.id)


@handles(op.List, Lane.READ)
def list_memories(daemon: Daemon, request: op.List) -> op.ListReply:
    with daemon.people.find(request.person) as person:
        if not person:
            return op.ListReply(memories=[], next=None)
        now = daemon.moment(person, request.at)
        with person.store.reading() as db:
            found, cursor = listing.page(db, request.kind, request.status, now, request.limit, request.cursor)
        return op.ListReply(memories=[record.to_memory(person.profile, now) for record in found], next=cursor)


@handles(op.Edit, Lane.WRITE)
def edit(daemon: Daemon, request: op.Edit) -> op.MemoryReply:
    with _room(daemon, needed=bool(request.private)), _known(daemon, request.person) as person:
        with person.store.transaction() as db:
            record = records.require(db, request.memory)
            reworded = request.text is not None and request.text != record.text
            if request.text and reworded:
                edits.reword(db, record, request.text)
            if request.private is not None:
                privacy.mark(db, record, request.private)
            record = records.require(db, record.id)
        if reworded:
            daemon.learning.heard(person, [record])
        return _as_it_stands(person, record.id)


@handles(op.Forget, Lane.WRITE)
def forget(daemon: Daemon, request: op.Forget) -> op.ForgetReply:
    erases = not request.dry_run
    # With `erases`, a retry finishes an erasure that failed after its commit.
    with _room(daemon, erases), _known(daemon, request.person) as person, person.store.transaction(erases=erases) as db:
        doomed = erasure.reach(db, request.ids)
        if erases:
            erasure.erase(db, doomed)
    return op.ForgetReply(erased=[record.id for record in doomed])


@handles(op.Purge, Lane.WRITE)
def purge(daemon: Daemon, request: op.Purge) -> op.PurgeReply:
    if request.scope == "everything":
        return op.PurgeReply(erased=daemon.people.destroy(request.person))
    with _room(daemon), daemon.people.find(request.person) as person:
        if not person:
            return op.PurgeReply(erased=0)
        with person.store.transaction(erases=True) as db:
            files.discard_set_aside(person.store.path)
            erased = erasure.purge_memories(db) if request.scope == "memories" else vectors.discard(db, "withheld")
        return op.PurgeReply(erased=erased)


@handles(op.Reindex, Lane.WRITE)
def reindex(daemon: Daemon, request: op.Reindex) -> Done:
    with daemon.people.find(request.person) as person:
        if person:
            with person.store.transaction() as db:
                vectors.discard(db, "pending")
    return Done()


def _room(daemon: Daemon, needed: bool = True) -> AbstractContextManager[None]:
    """Taking something back must work on a full disk too."""
    return daemon.people.reserve.lent() if needed else nullcontext()


@contextmanager
def _known(daemon: Daemon, id: str) -> Iterator[Person]:
    with daemon.people.find(id) as person:
        if not person:
            raise RequestError("not_found", "nothing is kept for this person")
        yield person


def _as_it_stands(person: Person, id: str) -> op.MemoryReply:
    with person.store.reading() as db:
        return op.MemoryReply(memory=records.require(db, id).to_memory(person.profile))
