#!/usr/bin/env python3
"""Measures recall on LoCoMo, through the socket of a temporary daemon. docs/benchmarks.md explains the figures.

The data is data/locomo10.json of github.com/snap-research/locomo (Maharana et al., 2024; CC BY-NC 4.0).
"""

import argparse
import json
import re
from collections import defaultdict
from dataclasses import dataclass
from datetime import datetime, timedelta
from pathlib import Path
from statistics import mean

import numpy as np

from robotmem import Memory, Turn
from robotmem.protocol.envelope import MAX_BATCH
from robotmem.recall.ranking import FITTED
from robotmem.scratch import ScratchDaemon, scratch_daemon

ADVERSARIAL = 5  # the category whose questions have no answer by design
BUDGET_MS = 60_000


@dataclass
class History:
    speakers: tuple[str, str]
    turns: list[Turn]
    questions: list[tuple[str, set[str]]]

    @property
    def now(self) -> datetime:
        return max(turn.at for turn in self.turns if turn.at) + timedelta(days=3)


def read_history(sample: dict) -> History:
    """The first speaker plays the person, and the second the robot."""
    talk = sample["conversation"]
    turns = []
    for session in (key for key in talk if re.fullmatch(r"session_\d+", key)):
        began = datetime.strptime(talk[f"{session}_date_time"], "%I:%M %p on %d %B, %Y")
        turns += [
            Turn(
                id=line["dia_id"],
                role="user" if line["speaker"] == talk["speaker_a"] else "assistant",
                speaker=line["speaker"],
                text=line["text"] + (f" [photo: {line['blip_caption']}]" if line.get("blip_caption") else ""),
                at=began + timedelta(seconds=20 * place),
                conversation=session,
            )
            for place, line in enumerate(talk[session])
        ]
    ids = {turn.id for turn in turns}
    questions = [
        (item["question"], evidence)
        for item in sample["qa"]
        if item["category"] != ADVERSARIAL and (evidence := ids & set(re.findall(r"D\d+:\d+", str(item["evidence"]))))
    ]
    return History((talk["speaker_a"], talk["speaker_b"]), turns, questions)


def load(daemon: ScratchDaemon, history: History, learn: bool) -> str:
    person = "/".join(history.speakers)
    daemon.client.consent(person=person, enabled=True, name=history.speakers[0], timezone="UTC")
    for start in range(0, len(history.turns), MAX_BATCH):
        daemon.client.observe(person=person, turns=history.turns[start : start + MAX_BATCH])
    if learn:
        daemon.client.consolidate(person=person, at=history.now)
    daemon.await_index(person)
    return person


def share_found(evidence: set[str], memories: list[Memory], first: int) -> float:
    sources = list(dict.fromkeys(id for memory in memories for id in memory.sources))
    return len(evidence.intersection(sources[:first])) / len(evidence)


def unanswerable(history: History, stranger: History) -> list[str]:
    """Another pair's questions, asked about this pair."""
    names = dict(zip(stranger.speakers, history.speakers, strict=True))
    return [re.sub("|".join(names), lambda name: names[name[0]], text) for text, _ in stranger.questions]


def measure(daemon: ScratchDaemon, histories: list[History], options: argparse.Namespace) -> dict[str, float]:
    client, results = daemon.client, defaultdict(list)
    for history, stranger in zip(histories, histories[1:] + histories[:1], strict=True):
        person = load(daemon, history, options.learn)
        common = {"person": person, "at": history.now, "deep": options.deep}
        for number, (text, evidence) in enumerate(history.questions[:: options.every]):
            results["search_at_10"].append(share_found(evidence, client.search(query=text, **common).memories, 10))
            reply = client.context(text=text, conversation=f"asked-{number}", budget_ms=BUDGET_MS, **common)
            results["context_at_5"].append(share_found(evidence, reply.memories, 5))
            results["answered"].append(bool(reply.memories))
        for number, text in enumerate(unanswerable(history, stranger)[:: options.every]):
            reply = client.context(text=text, conversation=f"stranger-{number}", budget_ms=BUDGET_MS, **common)
            results["silent_without_answer"].append(not reply.memories)
    return {name: round(100 * mean(values), 1) for name, values in results.items()} | {
        "questions": len(results["answered"])
    }


def fit(daemon: ScratchDaemon, histories: list[History]) -> dict[str, float]:
    """Softmax regression of the evidence on the parts of each score, by Newton's method."""
    weights, cases = np.array(list(FITTED.values())), []
    for history in histories:
        person = load(daemon, history, learn=False)
        for text, evidence in history.questions:
            found = daemon.client.search(person=person, query=text, limit=100, at=history.now, explain=True).memories
            parts = np.array([[(memory.explain or {}).get(name, 0) for name in FITTED] for memory in found]) / weights
            if (hits := np.array([memory.id in evidence for memory in found])).any():
                cases.append((parts, hits / hits.sum()))
    ridge = 0.002 * len(cases) * np.diag(np.concatenate([parts for parts, _ in cases]).var(axis=0))
    for _ in range(10):
        gradient, curvature = ridge @ weights, ridge.copy()
        for parts, wanted in cases:
            chances = np.exp(parts @ weights - (parts @ weights).max())
            chances /= chances.sum()
            centred = parts - chances @ parts
            gradient += (chances - wanted) @ parts
            curvature += centred.T * chances @ centred
        weights -= np.linalg.solve(curvature, gradient)
    return {name: round(weight, 2) for name, weight in zip(FITTED, weights.tolist(), strict=True)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path, help="locomo10.json")
    parser.add_argument("--half", choices=["first", "second"], help="only that half of the conversations")
    parser.add_argument("--deep", action="store_true", help="ask for deep recall")
    parser.add_argument("--learn", action="store_true", help="consolidate before asking")
    parser.add_argument("--every", type=int, default=1, metavar="N", help="ask only every Nth question")
    parser.add_argument("--fit", action="store_true", help="print the ranking weights that fit the first half")
    options = parser.parse_args()
    histories = [read_history(sample) for sample in json.loads(options.file.read_bytes())]
    middle = len(histories) // 2
    halves = {"first": histories[:middle], "second": histories[middle:], None: histories}
    with scratch_daemon(llm=options.deep or options.learn) as daemon:
        print(
            json.dumps(fit(daemon, halves["first"]) if options.fit else measure(daemon, halves[options.half], options))
        )


if __name__ == "__main__":
    main()
