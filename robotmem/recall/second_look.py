"""What the slow path asks of the LLM and the judge, and how their answers enter the ranking."""

import re
from collections.abc import Sequence
from dataclasses import replace

import apsw
import numpy as np

from robotmem.inference.jobs import Generate, Prompt, Rank
from robotmem.recall.finding import Found, Lead
from robotmem.recall.intent import Intent
from robotmem.recall.mind import Mind
from robotmem.recall.table import Rows
from robotmem.store import records
from robotmem.store.records import Record
from robotmem.store.vectors import Vector
from robotmem.text.terms import terms

QUERY_LINES = 4
QUERY_SHARE = 0.5
QUERY_TERM_WEIGHT = 0.3
JUDGED = 20
JUDGE_WEIGHT = 0.25
LONGEST_LINE = 300
LONGEST_PASSAGE = 800

_QUERY_PROMPT = Prompt(
    "You search someone's diary for what bears on their last message. Write one short search query and nothing else.",
    (
        (
            "The wheel came off my scooter.\nOh no, can it be fixed?\nGrandad says he'll look at it.",
            "scooter broken, Grandad fixing things",
        ),
        ("Which board game should we get for the holidays?", "board games I like or dislike"),
        (
            "We have a spelling bee tomorrow.\nHow do you feel about it?\nMy tummy is in knots.",
            "spelling bee, nervous before a school contest",
        ),
        ("Who came with me to the aquarium?", "aquarium visit with someone"),
    ),
)
_LAST_QUESTION = re.compile(r"[^.!?]{1,150}\?\s*$")


def needs_query(lead: Lead) -> bool:
    """A question that names its subject is already a better query than the LLM writes."""
    return lead.query.intent is not Intent.RECALL or lead.query.refers_back


def query_job(lines: Sequence[str]) -> Generate:
    talk = "\n".join(" ".join(line[-LONGEST_LINE:].split()) for line in lines[-QUERY_LINES:])
    return Generate(_QUERY_PROMPT, talk, max_tokens=20)


def with_query(lead: Lead, written: str, vector: Vector | None) -> Lead:
    """The LLM's query only adds to the person's own words, because small models often drop the key noun."""
    borrowed = dict.fromkeys(terms(written)[:6], QUERY_TERM_WEIGHT) | dict(lead.borrowed)
    if vector is None or lead.vector is None:
        return replace(lead, borrowed=borrowed)
    topic = vector * QUERY_SHARE + (0 if lead.topic is None else lead.topic * lead.topic_share)
    topic /= np.linalg.norm(topic)
    share = min(1.0, lead.topic_share + QUERY_SHARE)
    return replace(lead, borrowed=borrowed, topic=topic.astype(np.float32), topic_share=share)


def judge_job(db: apsw.Connection, mind: Mind, lead: Lead, lines: Sequence[str], found: Found, places: Rows) -> Rank:
    with mind.lock:
        rows = found.matches.rows[places].tolist()
        before = mind.table.before[rows].tolist()
    stored = records.by_rows(db, [*rows, *before])
    name = mind.store.profile.name
    passages = (
        _passage(stored.get(row), stored.get(previous), name) for row, previous in zip(rows, before, strict=True)
    )
    asked = lines[-3:] if lead.topic_share >= 1 else lines[-1:]
    return Rank(" ".join(line[-LONGEST_LINE:] for line in asked), tuple(passages))


def apply_judgement(found: Found, places: Rows, logits: Sequence[float]) -> None:
    """Those that were not judged take the lowest mark, so that none of them overtakes one that was."""
    marks = np.zeros(len(found.scores), np.float32)
    marks[places] = JUDGE_WEIGHT * (np.array(logits) - min(logits))
    found.adjust("judge", marks)


def _passage(record: Record | None, previous: Record | None, name: str | None) -> str:
    """A turn is shown with its speaker, and with the question that it answers."""
    if not record:
        return ""
    if record.kind != "turn":
        return record.text[:LONGEST_PASSAGE]
    question = previous and _LAST_QUESTION.search(previous.text[-200:])
    speaker = record.speaker or ("Robot" if record.role == "assistant" else name or "User")
    return f"{question[0].strip() if question else ''} {speaker}: {record.text[:LONGEST_PASSAGE]}".lstrip()
