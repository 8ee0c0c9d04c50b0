"""Measures recall's speed on this machine, with an invented history."""

import random
import time
from collections.abc import Callable
from datetime import UTC, datetime, timedelta
from itertools import product
from pathlib import Path
from statistics import mean, median, quantiles
from typing import NamedTuple

from pydantic import BaseModel, Field

from robotmem.inference.embedder import Embedder
from robotmem.protocol.envelope import MAX_BATCH
from robotmem.protocol.shapes import Turn
from robotmem.scratch import ScratchDaemon

PERSON = "bench"
NOW = datetime(2026, 1, 1, tzinfo=UTC)
TURNS_PER_CONVERSATION = 20
PROBES = 200
DEEP_PROBES = 10
# About the time between a recogniser's last partial transcript and its final one.
PAUSE_SECONDS = 0.15

_COMPANIONS = """Amara Bruno Chen Dalia Eamon Farah Gustav Hana Idris Jolene Kofi Leila Mateo Nadia Oskar Priya
    Quentin Rosa Soren Talia Umar Vera Wendell Ximena Yusuf""".split()
_DEEDS = "painted repaired borrowed hid sold photographed decorated measured wrapped cleaned".split()
_THINGS = """lantern telescope drum canoe puppet quilt compass sledge violin teapot hammock globe trumpet wheelbarrow
    helmet easel magnet saddle tent clock""".split()
_PLACES = """harbour library market orchard museum station bakery meadow castle farm lake theatre garage attic forest
    playground bridge chapel beach stadium""".split()
_REPLIES = ["How did that go?", "That sounds like a good day.", "Tell me more about the {}.", "Why the {}?"]


class Episode(NamedTuple):
    companion: str
    deed: str
    thing: str
    place: str

    @property
    def telling(self) -> str:
        return f"I went to the {self.place} with {self.companion} and we {self.deed} a {self.thing}."

    @property
    def question(self) -> str:
        return f"Do you remember the {self.thing} that {self.companion} and I {self.deed} at the {self.place}?"


class Figures(BaseModel):
    turns: int = Field(title="Turns in the store")
    ingest_per_second: float = Field(title="Turns stored and embedded a second")
    floor_ms: float = Field(title="Embedding one query alone (the floor), ms")
    p50_ms: float = Field(title="context, median, ms")
    p99_ms: float = Field(title="context, 99th percentile, ms")
    p50_over_floor: float = Field(title="context over the floor")
    prefetched_ms: float = Field(title="context after prefetch, median, ms")
    prefetched_over_floor: float = Field(title="context after prefetch over the floor")
    within_budget: float = Field(title="Back within the budget, %")
    degraded: float = Field(title="Skipped a stage, %")
    found: float = Field(title="Offered the right turn, %")
    deep_ms: float | None = Field(title="context with deep, median, ms")
    peak_rss_mb: float = Field(title="The daemon's peak memory, MB")


def episodes(count: int) -> list[Episode]:
    possible = [Episode(*parts) for parts in product(_COMPANIONS, _DEEDS, _THINGS, _PLACES)]
    return random.Random(0).sample(possible, count)


def history(told: list[Episode]) -> list[Turn]:
    """Each episode is one turn, and the robot's reply another. There are four conversations a day."""
    lines = (
        line
        for number, episode in enumerate(told)
        for line in (episode.telling, _REPLIES[number % len(_REPLIES)].format(episode.thing))
    )
    start = NOW - timedelta(hours=6 * (2 * len(told) // TURNS_PER_CONVERSATION + 1))
    turns = []
    for number, text in enumerate(lines):
        conversation, place = divmod(number, TURNS_PER_CONVERSATION)
        at = start + timedelta(hours=6 * conversation, minutes=place)
        turns.append(Turn(id=str(number), role="assistant" if number % 2 else "user", text=text, at=at))
    return turns


def measure(
    daemon: ScratchDaemon, embedder: Embedder, size: int, budget_ms: float, on_indexed: Callable[[int], None]
) -> Figures:
    client, told = daemon.client, episodes(size // 2)
    turns = history(told)
    client.consent(person=PERSON, enabled=True)
    began = time.perf_counter()
    for start in range(0, len(turns), MAX_BATCH):
        client.observe(person=PERSON, turns=turns[start : start + MAX_BATCH])
    daemon.await_index(PERSON, on_indexed)
    ingest_seconds = time.perf_counter() - began

    floor, cold, warm, deep = (_Stopwatch() for _ in range(4))
    degraded, found = [], []
    asked = random.Random(1).choices(told, k=2 * PROBES + DEEP_PROBES)
    for number, (first, second) in enumerate(zip(asked[:PROBES], asked[PROBES:], strict=False)):
        moment = {"conversation": f"talk-{number // 10}", "at": NOW + timedelta(minutes=number)}
        with floor:
            embedder.embed(first.question)
        with cold:
            reply = client.context(PERSON, first.question, budget_ms=budget_ms, **moment)
        degraded.append(bool(reply.degraded))
        found.append(any(memory.text == first.telling for memory in reply.memories))
        client.prefetch(PERSON, second.question.lower().rstrip("?"), **moment)
        time.sleep(PAUSE_SECONDS)
        with warm:
            client.context(PERSON, second.question, budget_ms=budget_ms, **moment)
    for episode in asked[-DEEP_PROBES:] if client.status().llm == "ready" else []:
        with deep:
            client.context(PERSON, episode.telling.replace("went", "am going"), deep=True, budget_ms=60_000, at=NOW)
    return Figures(
        turns=len(turns),
        ingest_per_second=round(len(turns) / ingest_seconds),
        floor_ms=round(median(floor), 2),
        p50_ms=round(median(cold), 2),
        p99_ms=round(quantiles(cold, n=100)[98], 2),
        p50_over_floor=round(median(cold) / median(floor), 2),
        prefetched_ms=round(median(warm), 2),
        prefetched_over_floor=round(median(warm) / median(floor), 2),
        within_budget=round(100 * mean(ms <= budget_ms for ms in cold), 1),
        degraded=round(100 * mean(degraded), 1),
        found=round(100 * mean(found), 1),
        deep_ms=round(median(deep)) if deep else None,
        peak_rss_mb=round(int(Path(f"/proc/{daemon.pid}/status").read_text().split("VmHWM:")[1].split()[0]) / 1024),
    )


class _Stopwatch(list[float]):
    """The milliseconds of each `with` block."""

    def __enter__(self) -> None:
        self._began = time.perf_counter()

    def __exit__(self, *_: object) -> None:
        self.append((time.perf_counter() - self._began) * 1000)
