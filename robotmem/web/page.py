"""The routes that only the page calls. All is sent in bodies, so no name or search word is ever part of a URL."""

from typing import Annotated, Any

from fastapi import APIRouter, Depends, HTTPException, Request, Response
from fastapi.responses import StreamingResponse

from robotmem.importers.archive import export_person
from robotmem.protocol.archive import Export
from robotmem.protocol.envelope import parse_request, read_frame
from robotmem.protocol.review import KnownPerson, People
from robotmem.web.access import Daemon, Granted, require

READS = ("browse", "graph", "recalls", "search", "sources", "stats", "status", "timeline")
WRITES = ("approve", "approve_first", "consent", "edit", "forget", "purge", "reindex")

routes = APIRouter(prefix="/page", include_in_schema=False)


async def _fields(request: Request, grant: Granted) -> dict[str, Any]:
    fields = read_frame(await request.body())
    require(grant, fields.get("person"))
    return fields


Fields = Annotated[dict[str, Any], Depends(_fields)]


@routes.post("/people")
def people(daemon: Daemon, grant: Granted) -> list[KnownPerson]:
    """Those whom the key opens. A personal key always opens its person, who may have nothing kept."""
    if grant.only is None:
        return daemon.send(People()).people
    status = daemon.status(person=grant.only)
    return [KnownPerson(id=grant.only, name=status.name, consent=bool(status.consent))]


@routes.post("/export")
def export(daemon: Daemon, fields: Fields) -> StreamingResponse:
    request = parse_request(fields | {"op": Export.op})
    assert isinstance(request, Export)
    return StreamingResponse(export_person(daemon, request.person), media_type="application/x-ndjson")


@routes.post("/{op}")
def relay(daemon: Daemon, op: str, fields: Fields) -> Response:
    """Passes on those of the daemon's operations that the page uses. None of them reaches a second person."""
    if op not in READS + WRITES:
        raise HTTPException(404, "the page has no such operation")
    reply = daemon.send(parse_request(fields | {"op": op}))
    return Response(reply.model_dump_json(), media_type="application/json")
