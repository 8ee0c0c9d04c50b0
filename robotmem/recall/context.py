"""Works out the answer to one `context` request. It changes nothing: the caller commits the answer if it is sent."""

from dataclasses import replace
from datetime import datetime

import numpy as np

from robotmem.config import RecallSettings
from robotmem.protocol.recall import Context, ContextReply
from robotmem.protocol.shapes import Memory
from robotmem.recall import drift, ranking, variety
from robotmem.recall.conversation import WINDOW_LINES, Conversation, Offer, Said
from robotmem.recall.embedding import Embedding
from robotmem.recall.finding import Found, Lead, find, in_view, is_open, own_terms, robots_lines_wanted
from robotmem.recall.matching import among
from robotmem.recall.mind import Mind
from robotmem.recall.prompt import write_prompt
from robotmem.recall.query import Intent, normalise, read_query
from robotmem.recall.short_term import Answer, key_of
from robotmem.recall.standing import may_show
from robotmem.recall.surroundings import read_surroundings
from robotmem.recall.table import CHANNELS, Rows
from robotmem.recall.verdict import Choice, Limits, decide, in_order
from robotmem.store.records import Record
from robotmem.store.vectors import Vector

# A memory that the robot passes over sinks a little each time, and then is left alone.
PASSED_OVER_PENALTY = 1.5
MOST_TIMES_OFFERED = 3
MOST_OFFERS_KEPT = 15
MOST_LINGERING = 2
SAYS_IT_ITSELF = 0.4


class Recollection:
    def __init__(
        self, mind: Mind, request: Context, now: datetime, settings: RecallSettings, embedding: Embedding
    ) -> None:
        self._mind, self._request, self._settings, self._embedding = mind, request, settings, embedding
        self._version = mind.version
        self._state = state = mind.short_term.conversation(key_of(request), now.timestamp())
        query = drift.in_sequence(read_query(request.text, now.date(), mind.speakers), state, now)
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
        with self._mind.lock:
            limits = self._limits(found)
        return in_order(found, limits.asked if found.query.intent is Intent.RECALL else limits.unasked)

    def rows_to_offer(self, found: Found) -> list[int]:
        with self._mind.lock:
            choice = decide(found, self._limits(found), self._state.occasions)
        return list(found.matches.rows[choice.places[:MOST_LINGERING]].tolist())

    def answer(self, found: Found, degraded: list[str]) -> Answer:
        mind, request, now = self._mind, self._request, self.lead.now
        with mind.lock:
            limits = self._limits(found)
            choice = decide(found, limits, self._state.occasions)
            fresh = variety.one_per_source(found, choice.places, 3 * request.limit)
            if choice.verdict != "ambiguous":
                fresh = variety.other_angles_first(mind.vectors, found, fresh, keep_repeats=choice.asked)
        lingering = [] if choice.asked else self._lingering(found, limits, fresh)
        # What lingers takes the last place rather than none.
        places = fresh[: request.limit - bool(lingering and request.limit > 2)] + lingering + fresh[request.limit - 1 :]
        place_of = dict(zip(found.matches.rows[places].tolist(), places, strict=True))
        with mind.store.reading() as db:
            offered = variety.read_distinct(db, place_of, request.limit, self._may_offer)

        def explain() -> list[dict[str, float]]:
            return [found.explain(place_of[record.row]) for record in offered]

        memories = [found.scored(self._shown(record), place_of[record.row], request.explain) for record in offered]
        verdict = choice.verdict if choice.verdict == "ambiguous" else "recalled"
        reply = standing_reply(mind, request, now)
        reply.verdict = verdict if offered else "unknown" if choice.asked else "quiet"
        reply.memories, reply.degraded = memories, degraded
        reply.recent = [self._shown(turn) for turn in self._around.recent]
        reply.follow_ups = [self._shown(plan) for plan in self._around.follow_ups]
        write(reply, mind, request, now, self.lead.query.terms)
        after = self._after(found, choice, offered, [place_of[record.row] for record in offered], lingering)
        return Answer(request, reply, self.lead.query.spoken, now, self._version, self._state, after, self, explain)

    def _limits(self, found: Found) -> Limits:
        query, entries, mind = found.query, found.matches.entries, self._mind
        anchors, outdated = entries["anchor"], ranking.is_outdated(entries, self.lead.now.timestamp())
        asked = robots_lines_wanted(mind, query, found.matches)
        if self._request.others_present:
            asked &= ~entries["withheld"]
        if self._around.own_rows:
            asked &= ~among(anchors, self._around.own_rows)
        if query.channel and is_open(query):
            asked &= entries["channel"] == CHANNELS.index(query.channel)
        visible = in_view(mind, self.lead, found.matches.turns)
        if query.refers_back:  # the line that a pronoun points to is not what is asked for
            asked &= ~visible | (found.matches.meaning >= SAYS_IT_ITSELF)
        unasked = asked & ~outdated & ~entries["robots"] & ~visible
        worn = [row for row, count in self._state.times_offered.items() if count >= MOST_TIMES_OFFERED]
        if resting := self._around.resting + worn:
            unasked &= ~variety.resembling(mind.vectors, found.matches.rows, resting)
            unasked &= ~variety.resembling(mind.vectors, anchors, resting)
        if not (query.past_tense or query.earlier or query.period):
            asked &= ~outdated
        return Limits(asked, unasked, self._settings.eagerness, mind.table.count)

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
        same_words = record.kind == "turn" and len(record.text) <= 2 * len(self._request.text)
        echo = same_words and normalise(record.text) == self.lead.query.spoken
        return may_show(record, self._request.others_present) and not echo

    def _shown(self, record: Record) -> Memory:
        return record.to_memory(self._mind.store.profile, self.lead.now.timestamp())

    def _after(
        self, found: Found, choice: Choice, offered: list[Record], places: list[int], lingering: list[int]
    ) -> Conversation:
        state, seconds, rows = self._state, self.lead.now.timestamp(), found.matches.rows
        said = Said(False, self._request.text, seconds, vector=self.lead.vector)
        anchors = found.matches.entries["anchor"][places].tolist()
        offers = tuple(Offer(record.id, record.text) for record in offered)
        return Conversation(
            at=seconds,
            utterances=(*state.utterances, said)[-WINDOW_LINES:] if self.worth_searching else state.utterances,
            intent=found.query.intent,
            working_set=state.faded([int(rows[place]) for place in places if place not in lingering]),
            times_offered=state.times_offered if choice.asked else state.counting(anchors),
            offers=(*state.offers, *offers)[-MOST_OFFERS_KEPT:],
            occasions=tuple(rows[choice.occasions].tolist()),
        )


def standing_reply(mind: Mind, request: Context, now: datetime) -> ContextReply:
    """What can be said with no search and no disk."""
    facts = mind.standing.core_facts(mind.store.profile.name, now.timestamp(), request.others_present)
    return ContextReply(verdict="quiet", core_facts=facts)


def write(reply: ContextReply, mind: Mind, request: Context, now: datetime, focus: tuple[str, ...] = ()) -> None:
    requests = mind.standing.standing_requests(now.timestamp(), request.others_present)
    reply.prompt = write_prompt(reply, requests, now.date(), focus, request.max_tokens)
