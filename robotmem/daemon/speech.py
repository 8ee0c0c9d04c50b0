"""Answers the speech stack, within its budget."""

import time
from collections.abc import Callable
from dataclasses import replace
from datetime import datetime
from functools import partial

from robotmem.config import RecallSettings
from robotmem.daemon import failures
from robotmem.daemon.background import Background
from robotmem.daemon.budget import Budget
from robotmem.daemon.clock import Clock
from robotmem.daemon.deliberation import Deliberation
from robotmem.daemon.models import Models
from robotmem.daemon.pace import Pace
from robotmem.daemon.people import People, Person
from robotmem.protocol.envelope import Done, RequestError
from robotmem.protocol.recall import Context, ContextReply, Prefetch, Search, SearchReply
from robotmem.protocol.shapes import Turn
from robotmem.recall import uses
from robotmem.recall.context import Recollection, add_prompt, standing_reply
from robotmem.recall.embedding import Embedding
from robotmem.recall.intent import normalise
from robotmem.recall.query import prepare_to_read
from robotmem.recall.search import Lookup
from robotmem.recall.short_term import Answer, key_of

# A prepared answer stands for a request made this much later.
PREPARED_FOR_SECONDS = 30.0
SEARCH_BUDGET_SECONDS = 20.0
# A larger batch is a history being loaded, and not talk.
LIVE_BATCH = 8
_OPTIONS = ("limit", "max_tokens", "others_present", "explain")


class Speech:
    def __init__(self, settings: RecallSettings, people: People, pace: Pace, models: Models, clock: Clock) -> None:
        self._settings, self._people, self._pace, self._models, self._clock = settings, people, pace, models, clock
        self._deliberation = Deliberation(models, pace)
        self._latest_partial: dict[str, Prefetch] = {}
        self.warming = Background("warming", people, pace, self._warm)

    def answer_at_once(self, request: Context, send: Callable[[ContextReply], None]) -> bool:
        """Sends an answer that needs no work, if there is one. Runs in the request loop, so it never waits."""
        if request.person is None:
            send(ContextReply(verdict="off"))
            return True
        person = self._people.peek(request.person)
        erasures = person.mind.short_term.erasures if person else 0
        if person and (answer := self._prepared(person, request)):
            send(answer.reply)
            self._sent(person, replace(answer, request=request), erasures)
            return True
        self._latest_partial.pop(request.person, None)
        return False

    def least_answer(self, request: Context) -> Callable[[], ContextReply]:
        """What to send if the search does not end in time. It is worked out only then, in the request loop."""
        return partial(self._without_search, request)

    def _without_search(self, request: Context) -> ContextReply:
        person = self._people.peek(request.person or "")
        if not person:
            return ContextReply.without("store")
        if not person.profile.enabled:
            return ContextReply(verdict="off")
        now = self._now(person, request.at)
        reply = standing_reply(person.mind, request, now)
        reply.degraded = ["recall"]
        add_prompt(reply, person.mind, request, now)
        return reply

    def answer(self, request: Context, budget: Budget) -> ContextReply:
        """Speech must go on whatever happens, so a failure gives the best that is known and not an error."""
        assert request.person is not None
        if budget.left <= 0:
            self.warming.wake(request.person)
            return budget.best
        try:
            with self._people.consenting(request.person) as person:
                erasures = person.mind.short_term.erasures
                answer = self._prepared(person, request) or self._work_out(person, request, budget)
                while self._overtaken(person, erasures) and budget.left > 0:
                    erasures = person.mind.short_term.erasures
                    answer = self._work_out(person, request, budget)
                if budget.left <= 0:
                    return budget.best
                self._sent(person, answer, erasures)
                return answer.reply
        except Exception as error:  # noqa: BLE001
            if isinstance(error, RequestError) and error.code == "no_consent":
                return ContextReply(verdict="off")
            stage = "store" if failures.report("context", error).code in ("storage", "busy") else "recall"
            return budget.best.model_copy(update={"degraded": [stage]})

    def expect(self, hint: Prefetch) -> Callable[[], Done]:
        """The work for a partial transcript. It is skipped if a later one, or the final request, comes first."""
        self._latest_partial[hint.person] = hint

        def prepare() -> Done:
            if not self.is_superseded(hint):
                self._latest_partial.pop(hint.person, None)
                self._prepare(hint)
            return Done()

        return prepare

    def is_superseded(self, hint: Prefetch) -> bool:
        return self._latest_partial.get(hint.person) is not hint

    def search(self, person: Person, request: Search) -> SearchReply:
        deadline = time.monotonic() + SEARCH_BUDGET_SECONDS
        with self._pace.answering():
            embedding = self._ready(person, deadline)
            lookup = Lookup(person.mind, request, self._now(person, request.at), embedding)
            found = lookup.find(lookup.lead)
        skipped: list[str] = []
        if request.deep:
            found, skipped = self._deliberation.deepen(person.mind, lookup, found, embedding, deadline)
        return SearchReply(memories=lookup.answer(found), degraded=embedding.degraded + skipped)

    def with_uses(self, person: Person, turns: list[Turn], now: float) -> list[Turn]:
        """Fills in `used` on the robot's turns that lack it."""
        if len(turns) > LIVE_BATCH:
            return turns
        self._pace.note_speech()
        return [uses.completed(person.mind, turn, now) for turn in turns]

    def recent_recalls(self, person: Person) -> list[Answer]:
        """Newest first. They are held in memory only, and any erasure drops them."""
        with person.mind.short_term.lock:
            return list(reversed(person.mind.short_term.recalls))

    def _work_out(self, person: Person, request: Context, budget: Budget | None) -> Answer:
        erasures = person.mind.short_term.erasures
        person.profile.require_consent()
        with self._pace.answering():
            embedding = self._ready(person, budget.due if budget else time.monotonic() + PREPARED_FOR_SECONDS)
            now = self._now(person, request.at)
            recollection = Recollection(person.mind, request, now, self._settings, embedding)
            found = recollection.find(recollection.lead)
            if not (budget and request.deep and recollection.worth_searching):
                return recollection.answer(found, embedding.degraded)
            quick = recollection.answer(found, [*embedding.degraded, "queries", "judge"]).reply
            budget.fallback = lambda: self._without_search(request) if self._overtaken(person, erasures) else quick
        found, skipped = self._deliberation.deepen(person.mind, recollection, found, embedding, budget.due)
        return recollection.answer(found, embedding.degraded + skipped)

    def _overtaken(self, person: Person, erasures: int) -> bool:
        """Whether something was erased, or consent withdrawn, since an answer was begun."""
        return erasures != person.mind.short_term.erasures or self._people.peek(person.id) is not person

    def _prepare(self, hint: Prefetch) -> None:
        with self._people.find(hint.person) as person:
            if person and person.profile.enabled:
                short_term = person.mind.short_term
                erasures = short_term.erasures
                # The final request will most likely have the options of the one before.
                last = next(iter(self.recent_recalls(person)), None)
                options = {name: getattr(last.request, name) for name in _OPTIONS} if last else {}
                request = Context(**hint.model_dump(exclude={"id"}), **options)
                short_term.prepare(self._work_out(person, request, None), erasures)

    def _prepared(self, person: Person, request: Context) -> Answer | None:
        mind, key = person.mind, key_of(request)
        answer = mind.short_term.prepared.get(key)
        if not answer or answer.version != mind.version or mind.store.announcing or answer.reply.degraded:
            return None
        now = person.profile.seconds(request.at) if request.at else self._clock.now()
        fits = (
            not request.deep
            and request.history is None
            and request.channel == answer.request.channel
            and all(getattr(request, name) == getattr(answer.request, name) for name in _OPTIONS)
            and abs(now - answer.now.timestamp()) <= PREPARED_FOR_SECONDS
            and answer.before is mind.short_term.conversation(key, now)
            and answer.recollection.lead.query.spoken == normalise(request.text)
            and not any(request.turn in memory.sources for memory in answer.reply.memories)
        )
        return answer if fits else None

    def _sent(self, person: Person, answer: Answer, erasures: int) -> None:
        self._pace.note_speech()
        person.mind.short_term.commit(answer, erasures)
        if not answer.request.deep:
            self._deliberation.reflect(person.mind, answer)

    def _ready(self, person: Person, deadline: float) -> Embedding:
        if not person.mind.loaded:
            person.mind.load()
            self.warming.wake(person.id)
        return Embedding(person.mind, self._models.embedder, deadline)

    def _now(self, person: Person, at: datetime | None) -> datetime:
        return person.profile.local(person.profile.seconds(at) if at else self._clock.now())

    def _warm(self, person: Person) -> float | None:
        prepare_to_read()
        if person.profile.enabled:
            person.mind.load()
        return 0.0 if person.mind.load_vectors() else None
