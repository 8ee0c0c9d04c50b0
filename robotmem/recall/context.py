"""Works out the answer to one `context` request. It changes nothing: the caller commits the answer if it is sent."""

from dataclasses import replace
from datetime import datetime

import numpy as np

from robotmem.config import RecallSettings
from robotmem.protocol.recall import Context, ContextReply
from robotmem.protocol.shapes import Memory
from robotmem.recall import drift, variety
from robotmem.recall.conversation import WINDOW_LINES, Conversation, Offer, Said
from robotmem.recall.eligibility import eligible
from robotmem.recall.embedding import Embedding
from robotmem.recall.finding import Found, Lead, find, own_terms
from robotmem.recall.intent import Intent, normalise
from robotmem.recall.mind import Mind
from robotmem.recall.occasions import without_ruled_out
from robotmem.recall.prompt import write_prompt
from robotmem.recall.query import read_query
from robotmem.recall.short_term import Answer, key_of
from robotmem.recall.standing import may_show
from robotmem.recall.surroundings import read_surroundings
from robotmem.recall.table import Rows
from robotmem.recall.verdict import Choice, Limits, decide, in_order
from robotmem.store.records import Record
from robotmem.store.vectors import Vector

# A memory that the robot passes over sinks a little each time.
PASSED_OVER_PENALTY = 1.5
MOST_OFFERS_KEPT = 15
MOST_LINGERING = 2
JUST_NOW_SECONDS = 600
# How many candidates are kept for each place, since some will turn out to repeat others.
SPARES = 3


class Recollection:
    def __init__(
        self, mind: Mind, request: Context, now: datetime, settings: RecallSettings, embedding: Embedding
    ) -> None:
        self._mind, self._request, self._settings, self._embedding = mind, request, settings, embedding
        self._version = mind.version
        self._state = state = mind.short_term.conversation(key_of(request), now.timestamp())
        text = without_ruled_out(normalise(request.text)) if state.occasions else request.text
        query = drift.in_sequence(read_query(text, now.date(), mind.speakers), state, now)
        self.worth_searching = query.intent is not Intent.CHATTER or bool(state.occasions)
        if self.worth_searching:
            embedding.start(query.gist)
        with mind.store.reading() as db:
            self._around = read_surroundings(db, request, now, state, mind, settings)
            self._terms = own_terms(db, query, mind.standing) if self.worth_searching else []
        vector = embedding.vector(query.gist) if self.worth_searching else None
        lead = drift.lead_from(query, now, vector, self._around.window, self._vector_of)
        self.lead = replace(
            lead, suggested=[*state.working_set, *state.occasions], conversation=self._around.conversation
        )

    @property
    def lines(self) -> tuple[str, ...]:
        """The conversation up to and with this utterance."""
        return (*(line.text for line in self._around.window), self._request.text)

    def find(self, lead: Lead) -> Found:
        found = find(self._mind, lead, self._terms)
        if lead.query.intent is not Intent.RECALL and (counts := self._state.times_offered):
            passed_over = np.array([counts.get(anchor, 0) for anchor in found.matches.entries["anchor"].tolist()])
            found.adjust("passed_over", np.asarray(-PASSED_OVER_PENALTY * passed_over, np.float32))
        return found

    def contenders(self, found: Found) -> Rows:
        """The candidates that are worth the judge's time, best first."""
        limits = self._limits(found)
        return in_order(found, limits.asked if found.query.intent is Intent.RECALL else limits.unasked)

    def rows_to_offer(self, found: Found) -> list[int]:
        choice = decide(found, self._limits(found), self._state.occasions)
        return list(found.matches.rows[choice.places[:MOST_LINGERING]].tolist())

    def answer(self, found: Found, degraded: list[str]) -> Answer:
        mind, request, now = self._mind, self._request, self.lead.now
        limits = self._limits(found)
        choice = decide(found, limits, self._state.occasions)
        fresh = self._varied(found, choice)
        lingering = [] if choice.asked else self._lingering(found, limits, fresh)
        # What lingers takes the last place rather than none.
        room = request.limit - bool(lingering and request.limit > 2)
        offered, places = self._read(found, fresh[:room] + lingering + fresh[room:])

        reply = standing_reply(mind, request, now)
        reply.verdict, reply.degraded = choice.verdict_with(len(offered)), degraded
        reply.memories = [
            found.scored(self._shown(record), place, request.explain)
            for record, place in zip(offered, places, strict=True)
        ]
        reply.recent = [self._shown(turn) for turn in self._around.recent]
        reply.follow_ups = [self._shown(plan) for plan in self._around.follow_ups]
        add_prompt(reply, mind, request, now, self.lead.query.terms)
        return Answer(
            request=request,
            reply=reply,
            now=now,
            version=self._version,
            before=self._state,
            after=self._after(found, choice, offered, places, lingering),
            recollection=self,
            explain=lambda: [found.explain(place) for place in places],
        )

    def _limits(self, found: Found) -> Limits:
        may = eligible(self._mind, self.lead, found, self._around, self._state, self._request.others_present)
        return Limits(may.asked, may.unasked, self._settings.eagerness, self._mind.table.count)

    def _varied(self, found: Found, choice: Choice) -> list[int]:
        places = variety.one_per_source(found, choice.places, SPARES * self._request.limit)
        if choice.verdict == "ambiguous":  # the occasions are alike by definition
            return places
        with self._mind.lock:
            return variety.other_angles_first(self._mind.vectors, found, places, keep_repeats=choice.asked)

    def _read(self, found: Found, places: list[int]) -> tuple[list[Record], list[int]]:
        """The first of these candidates that may be offered, and their places."""
        if not places:
            return [], []
        place_of = dict(zip(found.matches.rows[places].tolist(), places, strict=True))
        with self._mind.store.reading() as db:
            offered = variety.read_distinct(db, place_of, self._request.limit, self._may_offer)
        return offered, [place_of[record.row] for record in offered]

    def _vector_of(self, line: Said) -> Vector | None:
        if line.vector is not None:
            return line.vector
        with self._mind.lock:
            index, rows = self._mind.vectors, np.array([line.row])
            if index and line.row < len(index) and index.holds(rows)[0]:
                return np.asarray(index.vectors(rows)[0])
        return self._embedding.vector(line.text, "history")

    def _lingering(self, found: Found, limits: Limits, fresh: list[int]) -> list[int]:
        working_set, rows, anchors = self._state.working_set, found.matches.rows, found.matches.entries["anchor"]
        if not working_set or found.query.intent is Intent.CHATTER:
            return []
        taken = set(anchors[fresh].tolist())
        strongest = sorted(working_set, key=working_set.__getitem__, reverse=True)
        places = zip(strongest, rows.searchsorted(strongest).tolist(), strict=True)
        held = [place for row, place in places if place < len(rows) and rows[place] == row]
        return [place for place in held if limits.unasked[place] and anchors[place] not in taken][:MOST_LINGERING]

    def _may_offer(self, record: Record) -> bool:
        """The last word is the store's, which may have changed since the candidates were weighed."""
        just_now = record.kind == "turn" and abs(self.lead.now.timestamp() - record.at) < JUST_NOW_SECONDS
        echo = just_now and normalise(record.text) == self.lead.query.spoken
        return may_show(record, self._request.others_present) and not echo

    def _shown(self, record: Record) -> Memory:
        return record.to_memory(self._mind.store.profile, self.lead.now.timestamp())

    def _after(
        self, found: Found, choice: Choice, offered: list[Record], places: list[int], lingering: list[int]
    ) -> Conversation:
        state, seconds, rows = self._state, self.lead.now.timestamp(), found.matches.rows
        said = Said(False, self._request.text, seconds, vector=self.lead.vector)
        anchors = found.matches.entries["anchor"][places].tolist()
        offers = tuple(Offer(record.row, record.id, record.text) for record in offered)
        stalling = found.query.intent is Intent.CHATTER and not choice.asked
        return Conversation(
            at=seconds,
            utterances=(*state.utterances, said)[-WINDOW_LINES:] if self.worth_searching else state.utterances,
            asked=choice.asked,
            working_set=state.faded([int(rows[place]) for place in places if place not in lingering]),
            times_offered=state.times_offered if choice.asked else state.counting(anchors),
            offers=(*state.offers, *offers)[-MOST_OFFERS_KEPT:],
            # "Um, hang on" does not withdraw the question.
            occasions=state.occasions if stalling else tuple(rows[choice.occasions].tolist()),
        )


def standing_reply(mind: Mind, request: Context, now: datetime) -> ContextReply:
    """What can be said with no search and no disk."""
    facts = mind.standing.core_facts(mind.store.profile.name, now.timestamp(), request.others_present)
    return ContextReply(verdict="quiet", core_facts=facts)


def add_prompt(reply: ContextReply, mind: Mind, request: Context, now: datetime, focus: tuple[str, ...] = ()) -> None:
    requests = mind.standing.standing_requests(now.timestamp(), request.others_present)
    reply.prompt = write_prompt(reply, requests, now.date(), focus, request.max_tokens)
