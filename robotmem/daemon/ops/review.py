"""Operations behind the review page. Looking is not talking, so none of them pushes a speaker out of memory."""

from itertools import islice

from robotmem.daemon import failures
from robotmem.daemon.lanes import Lane
from robotmem.daemon.people import Person
from robotmem.daemon.routing import handles
from robotmem.daemon.service import Daemon
from robotmem.protocol import review as op
from robotmem.protocol.envelope import Done, RequestError
from robotmem.recall.short_term import Answer
from robotmem.recall.standing import read_standing
from robotmem.store import ledger, review
from robotmem.store.profile import update_profile


@handles(op.People, Lane.SLOW)
def people(daemon: Daemon, request: op.People) -> op.PeopleReply:
    known = [person for id in daemon.people.everyone() if (person := _introduce(daemon, id))]
    return op.PeopleReply(people=sorted(known, key=lambda person: ((person.name or person.id).casefold(), person.id)))


def _introduce(daemon: Daemon, id: str) -> op.KnownPerson | None:
    """One store that is damaged or being rebuilt must not hide everyone else."""
    try:
        with daemon.people.find(id, active=False) as person:
            return op.KnownPerson(id=id, name=person.profile.name, consent=person.profile.enabled) if person else None
    except (RequestError, *failures.STORAGE_FAULTS) as error:
        failures.report("people", error)
        return None


@handles(op.Stats, Lane.READ)
def stats(daemon: Daemon, request: op.Stats) -> op.StatsReply:
    with daemon.people.find(request.person, active=False) as person:
        if not person:
            return op.StatsReply()
        now, profile = daemon.clock.now(), person.profile
        with person.store.reading() as db:
            reply, standing = review.counts(db, now), read_standing(db)
    said = {record.id: record.at for record in standing.core}
    reply.approve_first = profile.approve_first
    reply.core_facts = [
        op.DatedFact(**vars(fact), at=profile.local(said.get(fact.id, profile.since or now)))
        for fact in standing.core_facts(profile.name, now, others_present=False)
    ]
    return reply


@handles(op.Browse, Lane.READ)
def browse(daemon: Daemon, request: op.Browse) -> op.BrowseReply:
    with daemon.people.find(request.person, active=False) as person:
        if not person:
            return op.BrowseReply(memories=[], total=0)
        with person.store.reading() as db:
            memories, total = review.browse(db, person.profile, request, daemon.clock.now())
    return op.BrowseReply(memories=memories, total=total)


@handles(op.Timeline, Lane.READ)
def timeline(daemon: Daemon, request: op.Timeline) -> op.TimelineReply:
    with daemon.people.find(request.person, active=False) as person:
        if not person:
            return op.TimelineReply(days=[], next=None)
        with person.store.reading() as db:
            days = review.days(db, person.profile, request.channel, request.last_day)
            page, following = list(islice(days, request.limit)), next(days, None)
    return op.TimelineReply(days=page, next=following.day if following else None)


@handles(op.Sources, Lane.READ)
def sources(daemon: Daemon, request: op.Sources) -> op.SourcesReply:
    with daemon.people.find(request.person, active=False) as found, (person := _known(found)).store.reading() as db:
        return review.sources(db, person.profile, request.memory, daemon.clock.now())


@handles(op.ApproveFirst, Lane.WRITE)
def approve_first(daemon: Daemon, request: op.ApproveFirst) -> Done:
    with daemon.people.find(request.person, active=False) as person, _known(person).store.transaction() as db:
        update_profile(db, approve_first=request.enabled)
    return Done()


@handles(op.Approve, Lane.WRITE)
def approve(daemon: Daemon, request: op.Approve) -> op.ApproveReply:
    with daemon.people.find(request.person, active=False) as person, _known(person).store.transaction() as db:
        return op.ApproveReply(approved=ledger.approve(db, request.ids))


@handles(op.Recalls, Lane.READ)
def recalls(daemon: Daemon, request: op.Recalls) -> op.RecallsReply:
    person = daemon.people.peek(request.person)
    answers = daemon.speech.recent_recalls(person) if person else []
    return op.RecallsReply(recalls=[_recall(answer) for answer in answers])


def _recall(answer: Answer) -> op.RecentRecall:
    reply = answer.reply
    explained = zip(reply.memories, answer.explain(), strict=False)
    return op.RecentRecall(
        at=answer.now,
        text=answer.request.text,
        verdict=reply.verdict,
        memories=[memory.model_copy(update={"explain": parts}) for memory, parts in explained],
        degraded=reply.degraded,
        elapsed_ms=reply.elapsed_ms,
    )


def _known(person: Person | None) -> Person:
    if not person or person.profile.person is None:
        raise RequestError("not_found", "nothing is kept for this person")
    return person
