"""Twilio's webhooks: texts as they arrive, and calls as they are transcribed."""

import logging
from collections.abc import Sequence
from typing import Annotated, Any, TypeVar

from fastapi import APIRouter, Depends, HTTPException, Request, Response
from pydantic import BaseModel, ConfigDict, Field, Json, ValidationError
from pydantic.alias_generators import to_pascal
from sqlalchemy import Engine
from starlette.datastructures import FormData
from twilio.request_validator import RequestValidator
from twilio.twiml.messaging_response import MessagingResponse
from twilio.twiml.voice_response import VoiceResponse

from robotmem.hub import backend, phones
from robotmem.hub.ledger import open_ledger
from robotmem.hub.phones import Phone
from robotmem.protocol.envelope import refusal
from robotmem.protocol.shapes import Turn
from robotmem.protocol.standing import Instant

log = logging.getLogger(__name__)
Model = TypeVar("Model", bound=BaseModel)


class _Form(BaseModel):
    model_config = ConfigDict(alias_generator=to_pascal, hide_input_in_errors=True)


class _Sms(_Form):
    message_sid: str
    from_: str = Field(alias="From")
    body: str = ""


class _Call(_Form):
    from_: str = Field(alias="From")
    to: str
    direction: str = "inbound"


class _Heard(BaseModel):
    transcript: str
    confidence: float | None = None


class _Transcription(_Form):
    call_sid: str
    transcription_sid: str
    sequence_id: int
    timestamp: Instant
    track: str
    transcription_data: Json[_Heard]


def _read(model: type[Model], **fields: Any) -> Model:
    try:
        return model.model_validate(fields)
    except ValidationError as error:
        raise refusal(error) from None


def _twiml(document: object) -> Response:
    return Response(str(document), media_type="text/xml")


def _linked(engine: Engine, **columns: str) -> Phone | None:
    with engine.connect() as db:
        return next(iter(phones.select(db, **columns)), None)


def record(engine: Engine, phone: Phone, turns: Sequence[Turn]) -> int:
    """Stores the turns if, under the person's lock, they still consent and the number is still theirs."""
    with open_ledger(engine, phone.person) as ledger:
        if not ledger.standing.enabled or not phones.select(ledger.db, link=phone.link):
            return 0
        return backend.observe(ledger, turns, conflicts_are_duplicates=True).stored


def twilio_routes(engine: Engine, auth_token: str, public_url: str) -> APIRouter:
    """A stranger's text or call gets the same reply as any other, and is kept nowhere."""
    routes = APIRouter(prefix="/twilio", include_in_schema=False)
    validator, origin = RequestValidator(auth_token), public_url.rstrip("/")

    async def signed(request: Request) -> FormData:
        # Twilio signs the address that it called, which a proxy in front of the hub will have changed.
        url = origin + request.url.path + (f"?{request.url.query}" if request.url.query else "")
        form = await request.form(max_files=0)
        if not validator.validate(url, form, request.headers.get("X-Twilio-Signature", "")):
            log.warning("twilio.bad_signature hint=check --public-url and TWILIO_AUTH_TOKEN")
            raise HTTPException(403, "the Twilio signature is missing or wrong")
        return form

    @routes.post("/sms")
    def sms(form: Annotated[FormData, Depends(signed)]) -> Response:
        text = _read(_Sms, **form)
        if phone := _linked(engine, number=text.from_):
            record(engine, phone, [_read(Turn, id=text.message_sid, role="user", text=text.body, channel="text")])
        return _twiml(MessagingResponse())

    @routes.post("/voice")
    def voice(form: Annotated[FormData, Depends(signed)], then: str) -> Response:
        """Starts transcribing if the person has consented, and hands the call on to the address in `then`."""
        call, reply = _read(_Call, **form), VoiceResponse()
        if phone := _linked(engine, number=call.from_ if call.direction == "inbound" else call.to):
            with open_ledger(engine, phone.person) as ledger:
                if ledger.standing.enabled:
                    callback = f"{origin}/twilio/transcription?link={phone.link}"
                    reply.start().transcription(status_callback_url=callback, track="both_tracks")
        reply.redirect(then)
        return _twiml(reply)

    @routes.post("/transcription", status_code=204)
    def transcription(form: Annotated[FormData, Depends(signed)], link: str) -> None:
        """These callbacks name no phone number, so their address carries the link."""
        is_final = form.get("TranscriptionEvent") == "transcription-content" and form.get("Final") == "true"
        if is_final and (phone := _linked(engine, link=link)):
            record(engine, phone, [_spoken(_read(_Transcription, **form))])

    return routes


def _spoken(event: _Transcription) -> Turn:
    return _read(
        Turn,
        id=f"{event.transcription_sid}-{event.sequence_id}",
        role="user" if event.track == "inbound_track" else "assistant",
        text=event.transcription_data.transcript,
        confidence=event.transcription_data.confidence,
        at=event.timestamp,
        channel="phone",
        conversation=event.call_sid,
    )
