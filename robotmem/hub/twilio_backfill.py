"""Loads a person's past texts from Twilio's list of messages."""

import time
from collections.abc import Iterator
from datetime import date, datetime
from email.utils import parsedate_to_datetime
from itertools import count
from typing import Annotated

import httpx
from pydantic import BaseModel, BeforeValidator, ValidationError
from sqlalchemy import Engine

from robotmem.errors import RobotmemError
from robotmem.hub import phones
from robotmem.hub.ledger import open_ledger
from robotmem.hub.twilio_hooks import record
from robotmem.protocol.envelope import MAX_BATCH, refusal
from robotmem.protocol.shapes import Name, Text, Turn
from robotmem.protocol.standing import Instant, Standing
from robotmem.sync import network

ATTEMPTS = 8
ARRIVED = ("received", "sent", "delivered", "read")


class _Message(BaseModel):
    sid: Name
    body: Text | None
    direction: str
    status: str
    date_sent: Annotated[Instant | None, BeforeValidator(lambda text: text and parsedate_to_datetime(text))]


class _Page(BaseModel):
    messages: list[_Message]
    next_page_uri: str | None = None


class MessageList:
    def __init__(self, api_url: str, account_sid: str, auth_token: str) -> None:
        self._http = network.connect(api_url, "Twilio's address")
        self._http.auth = (account_sid, auth_token)
        self._path = f"/2010-04-01/Accounts/{account_sid}/Messages.json"

    def pages(self, filters: dict[str, str]) -> Iterator[list[_Message]]:
        url: str | None = str(httpx.URL(self._path, params=filters | {"PageSize": str(MAX_BATCH)}))
        while url:
            if not url.startswith("/"):
                raise RobotmemError("Twilio's next page is on another host, which must not see the credentials")
            page = self._page(url)
            yield page.messages
            url = page.next_page_uri

    def _page(self, url: str) -> _Page:
        response = self._get(url)
        if not response.is_success:
            raise RobotmemError(f"Twilio answered {response.status_code}; check the account's SID and auth token")
        try:
            return _Page.model_validate_json(response.content)
        except ValidationError as error:
            raise RobotmemError(f"Twilio's reply is not a list of messages: {refusal(error)}") from None

    def _get(self, url: str) -> httpx.Response:
        failures = count(1)
        while True:
            try:
                return network.send(self._http, self._http.build_request("GET", url), "Twilio")
            except network.Unreachable as error:
                if (failed := next(failures)) == ATTEMPTS:
                    raise
                time.sleep(max(error.retry_after, network.delay(failed)))


def backfill(engine: Engine, twilio: MessageList, person: str, since: date | None) -> Iterator[tuple[int, int]]:
    """Yields how many messages each page had, and how many of them were stored. Running it again adds nothing."""
    with engine.connect() as db:
        linked = phones.select(db, person=person)
    if not linked:
        raise RobotmemError("no number is linked to this person; use `robotmem hub link`")
    _consenting(engine, person)
    for phone in linked:
        for side in ("From", "To"):
            for page in twilio.pages({side: phone.number} | ({"DateSent>": since.isoformat()} if since else {})):
                standing = _consenting(engine, person)
                turns = [
                    _turn(message)
                    for message in page
                    if (message.direction == "inbound") == (side == "From") and _may_keep(message, standing)
                ]
                yield len(page), record(engine, phone, turns)


def _consenting(engine: Engine, person: str) -> Standing:
    with open_ledger(engine, person) as ledger:
        if not ledger.standing.enabled:
            raise RobotmemError("this person's memory is off, so nothing can be stored")
        return ledger.standing


def _may_keep(message: _Message, standing: Standing) -> bool:
    return message.status in ARRIVED and message.date_sent is not None and _consented(message.date_sent, standing)


def _consented(sent: datetime, standing: Standing) -> bool:
    """Twilio still has what was purged here, and what was sent while consent was withdrawn."""
    purged = any(sent <= purge.at for purge in standing.epoch)
    withdrawn = any(act.at <= sent < (standing.since or sent) for act in standing.withdrawals)
    return not purged and not withdrawn


def _turn(message: _Message) -> Turn:
    return Turn(
        id=message.sid,
        role="user" if message.direction == "inbound" else "assistant",
        text=message.body or "",
        at=message.date_sent,
        channel="text",
    )
