"""Bearer tokens. Only a digest is kept; a token is random, so a plain hash is enough."""

import hashlib
import secrets
import time
from dataclasses import dataclass
from datetime import datetime
from itertools import groupby

import sqlalchemy as sql
from sqlalchemy import Engine

from robotmem.errors import RobotmemError
from robotmem.hub.database import tokens
from robotmem.hub.ledger import enrol
from robotmem.protocol.standing import instant

PREFIX = "rmh_"
ID_LENGTH = 12
MAX_PEOPLE = 1000


@dataclass(frozen=True)
class Grant:
    """What a token opens."""

    id: str
    people: list[str]
    created: datetime


def _digest(token: str) -> str:
    return hashlib.sha256(token.encode()).hexdigest()


def issue(engine: Engine, people: list[str]) -> str:
    if len(set(people)) > MAX_PEOPLE:
        raise RobotmemError(f"a token covers at most {MAX_PEOPLE} people")
    token, now = PREFIX + secrets.token_urlsafe(32), time.time()
    with engine.begin() as db:
        for person in sorted(set(people)):
            enrol(db, person)
            db.execute(tokens.insert().values(digest=_digest(token), person=person, created=now))
    return token


def look_up(engine: Engine, token: str) -> Grant | None:
    return next(iter(_grants(engine, tokens.c.digest == _digest(token))), None)


def issued(engine: Engine) -> list[Grant]:
    return sorted(_grants(engine, sql.true()), key=lambda grant: grant.created)


def revoke(engine: Engine, token_or_id: str) -> None:
    id = _digest(token_or_id)[:ID_LENGTH] if token_or_id.startswith(PREFIX) else token_or_id
    with engine.begin() as db:
        if not db.execute(tokens.delete().where(sql.func.substr(tokens.c.digest, 1, ID_LENGTH) == id)).rowcount:
            raise RobotmemError("no such token; `robotmem hub tokens` lists their ids")


def _grants(engine: Engine, condition: sql.ColumnElement[bool]) -> list[Grant]:
    with engine.connect() as db:
        rows = db.execute(tokens.select().where(condition).order_by(tokens.c.digest, tokens.c.person)).all()
    return [
        Grant(digest[:ID_LENGTH], [row.person for row in covered], instant(created))
        for (digest, created), covered in groupby(rows, lambda row: (row.digest, row.created))
    ]
