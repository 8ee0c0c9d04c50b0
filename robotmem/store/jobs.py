"""Learning that waits for a model."""

from collections.abc import Collection
from typing import Literal, NamedTuple

import apsw

from robotmem.store.records import IN_LIST, as_list

Task = Literal["guess", "topic", "answer", "type"]


class Job(NamedTuple):
    row: int
    task: Task
    source: int
    claim: int | None


def add(db: apsw.Connection, task: Task, source: int, claim: int | None = None) -> None:
    db.execute("INSERT INTO jobs (task, source, claim) VALUES (?, ?, ?)", (task, source, claim))


def waiting(db: apsw.Connection, tasks: Collection[Task], attempts: int, limit: int) -> list[Job]:
    """Those that have failed least come first, so that one bad job holds up no other."""
    query = f"""SELECT row, task, source, claim FROM jobs WHERE task {IN_LIST} AND failures < ?
        ORDER BY failures, row DESC LIMIT ?"""
    return [Job(*values) for values in db.execute(query, (as_list(tasks), attempts, limit))]


def count(db: apsw.Connection, tasks: Collection[Task], attempts: int) -> int:
    return int(
        db.execute(f"SELECT count(*) FROM jobs WHERE task {IN_LIST} AND failures < ?", (as_list(tasks), attempts)).get
    )


def count_failed(db: apsw.Connection) -> int:
    return int(db.execute("SELECT count(*) FROM jobs WHERE failures").get)


def finish(db: apsw.Connection, job: Job) -> bool:
    """False if what it was about has been erased or changed meanwhile."""
    db.execute("DELETE FROM jobs WHERE row = ?", (job.row,))
    return bool(db.changes())


def fail(db: apsw.Connection, job: Job) -> None:
    db.execute("UPDATE jobs SET failures = failures + 1 WHERE row = ?", (job.row,))
