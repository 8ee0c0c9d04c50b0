"""Which phone number is whose. Only the operator says so: a token that could link a number could read its texts."""

import re
import secrets
from dataclasses import dataclass

import sqlalchemy as sql
from sqlalchemy import Connection, Engine

from robotmem.errors import RobotmemError
from robotmem.hub.database import phones
from robotmem.hub.ledger import enrol


@dataclass(frozen=True, repr=False)
class Phone:
    number: str
    person: str
    link: str


def e164(number: str) -> str:
    plain = re.sub(r"[\s().-]", "", number)
    if not re.fullmatch(r"\+[1-9][0-9]{6,14}", plain):
        raise RobotmemError("write the number with + and its country code, such as +1 202 555 0142")
    return plain


def link(engine: Engine, number: str, person: str) -> None:
    with engine.begin() as db:
        if not (linked := select(db, number=e164(number))):
            enrol(db, person)
            db.execute(phones.insert().values(number=e164(number), person=person, link=secrets.token_hex(16)))
        elif linked[0].person != person:
            raise RobotmemError("that number is linked to someone else; unlink it first")


def unlink(engine: Engine, number: str) -> None:
    with engine.begin() as db:
        if not db.execute(phones.delete().where(phones.c.number == e164(number))).rowcount:
            raise RobotmemError("that number is not linked to anyone")


def select(db: Connection, **columns: str) -> list[Phone]:
    return [Phone(*row) for row in db.execute(sql.select(phones).filter_by(**columns))]
