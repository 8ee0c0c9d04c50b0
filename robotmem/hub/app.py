"""The hub's routes."""

import json
import logging
import math
from typing import Annotated

import sqlalchemy as sql
from fastapi import APIRouter, Depends, FastAPI, HTTPException, Path, Query, Request, Response
from fastapi.security import HTTPAuthorizationCredentials, HTTPBearer
from sqlalchemy import Engine
from starlette.concurrency import run_in_threadpool

from robotmem.hub import backend, tokens
from robotmem.hub.exchange import exchange
from robotmem.hub.ledger import open_ledger
from robotmem.hub.limits import RateLimit
from robotmem.hub.watch import Watch
from robotmem.protocol.envelope import Done, RequestError
from robotmem.protocol.hub import MAX_WAIT_SECONDS, Answer, ConsentBody, ForgetBody, Offer, People, Refusal, TurnsBody
from robotmem.protocol.memory import ConsentReply, ForgetReply, ObserveReply, PurgeReply
from robotmem.serving import SizeLimit, any_text, handle_refusals, refuse

log = logging.getLogger(__name__)

PERSON = f"/v1/people/{any_text('person')}"
_bearer = HTTPBearer(auto_error=False, description="From `robotmem hub token`.")


async def _engine(request: Request) -> Engine:
    engine: Engine = request.app.state.engine
    return engine


Database = Annotated[Engine, Depends(_engine)]


async def _covered(
    request: Request, engine: Database, bearer: Annotated[HTTPAuthorizationCredentials | None, Depends(_bearer)]
) -> list[str]:
    grant = await run_in_threadpool(tokens.look_up, engine, bearer.credentials) if bearer else None
    if grant is None:
        raise HTTPException(401, "the token is missing, unknown or revoked", {"WWW-Authenticate": "Bearer"})
    if wait := request.app.state.rate_limit.wait(grant.id):
        raise HTTPException(429, "this token has sent too many requests", {"Retry-After": str(math.ceil(wait))})
    return grant.people


Covered = Annotated[list[str], Depends(_covered)]


async def _person(
    person: Annotated[str, Path(description="The person's id, percent-encoded.")], covered: Covered
) -> str:
    if person not in covered:
        raise HTTPException(403, "the token does not cover this person")
    return person


Person = Annotated[str, Depends(_person)]
routes = APIRouter(
    responses={"default": {"model": Refusal, "description": "Refused. After 429 or 5xx, send it again later."}},
    generate_unique_id_function=lambda route: route.name,
)


@routes.get("/healthz")
def health(engine: Database) -> Done:
    """Answers while the database does."""
    with engine.connect() as db:
        db.execute(sql.select(1))
    return Done()


@routes.get("/v1/people", tags=["sync"])
async def people(
    request: Request,
    covered: Covered,
    unless: Annotated[str | None, Query(description="The `tag` of the last reply.")] = None,
    wait: Annotated[float, Query(ge=0, le=MAX_WAIT_SECONDS, description="Seconds to wait for another tag.")] = 0,
) -> People:
    """Lists the people whom the token covers, or waits until something of theirs changes."""
    watch: Watch = request.app.state.watch
    return await watch.people(covered, unless, wait)


@routes.post(f"{PERSON}/sync", tags=["sync"])
def sync(engine: Database, person: Person, offer: Offer) -> Answer:
    """Exchanges one page of changes each way, in one transaction. Sending an offer again is always safe."""
    with open_ledger(engine, person) as ledger:
        return exchange(ledger, offer)


@routes.put(f"{PERSON}/consent", tags=["backend"])
def consent(engine: Database, person: Person, body: ConsentBody) -> ConsentReply:
    """Switches a person's memory on or off. Switching it off erases nothing that the hub holds."""
    with open_ledger(engine, person) as ledger:
        return backend.consent(ledger, body)


@routes.post(f"{PERSON}/turns", tags=["backend"])
def observe(engine: Database, person: Person, body: TurnsBody) -> ObserveReply:
    """Records turns. Sending them again adds nothing, and brings back nothing that was erased."""
    with open_ledger(engine, person) as ledger:
        return backend.observe(ledger, body.turns)


@routes.post(f"{PERSON}/forget", tags=["backend"])
def forget(engine: Database, person: Person, body: ForgetBody) -> ForgetReply:
    """Erases turns or memories, with the robot's replies that repeat them, here and on every replica."""
    with open_ledger(engine, person) as ledger:
        return backend.forget(ledger, body)


@routes.delete(PERSON, tags=["backend"])
def purge(engine: Database, person: Person, confirm: Annotated[bool, Query(description="Must be true.")]) -> PurgeReply:
    """Erases the person, with their consent and phone links, here and on every replica."""
    if not confirm:
        raise RequestError("bad_request", "confirm: must be true")
    with open_ledger(engine, person) as ledger:
        return backend.purge(ledger)


async def _database_failed(_: Request, error: Exception) -> Response:
    # The database's own message can quote the row at fault.
    log.error("hub.database_failed cause=%s", type(getattr(error, "orig", error)).__name__)
    return refuse("storage", "the hub's database failed; sending the request again is safe")


def _described_app() -> FastAPI:
    # The documentation pages would load their scripts from another host.
    app = FastAPI(
        title="robotmem sync", version="1", docs_url=None, redoc_url=None, separate_input_output_schemas=False
    )
    app.include_router(routes)
    return app


def create_app(engine: Engine, requests_per_second: float) -> FastAPI:
    app = _described_app()
    app.state.engine, app.state.watch, app.state.rate_limit = engine, Watch(engine), RateLimit(requests_per_second)
    app.add_middleware(SizeLimit)
    handle_refusals(app)
    app.add_exception_handler(sql.exc.SQLAlchemyError, _database_failed)
    return app


def openapi() -> str:
    return json.dumps(_described_app().openapi(), indent=1) + "\n"
