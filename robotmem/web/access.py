"""What each route asks for before it runs: the daemon's client, and a key that covers the person."""

from typing import Annotated

from fastapi import Depends, HTTPException, Request
from fastapi.security import APIKeyHeader

from robotmem.client import Client
from robotmem.web.keys import Grant, Keys

_header = APIKeyHeader(
    name="X-API-Key", auto_error=False, description="`ROBOTMEM_API_KEY`, or one person's key from `robotmem web key`."
)


async def _client(request: Request) -> Client:
    client: Client = request.app.state.client
    return client


def _grant(request: Request, key: Annotated[str | None, Depends(_header)]) -> Grant:
    keys: Keys = request.app.state.keys
    if key and (grant := keys.grant(key)):
        return grant
    raise HTTPException(401, "X-API-Key is missing, unknown or revoked")


Daemon = Annotated[Client, Depends(_client)]
Granted = Annotated[Grant, Depends(_grant)]


def require(grant: Grant, person: object) -> None:
    if not grant.covers(person):
        raise HTTPException(403, "the key does not cover this person")
