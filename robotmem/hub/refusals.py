"""Turns every failure into one shape of reply, which repeats nothing that was sent."""

import logging
from collections.abc import Mapping

from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from sqlalchemy.exc import SQLAlchemyError
from starlette.exceptions import HTTPException

from robotmem.protocol.envelope import MAX_TEXT, RequestError
from robotmem.protocol.hub import Fault, Refusal

log = logging.getLogger(__name__)

STATUS = {
    "bad_request": 400,
    "unauthorized": 401,
    "no_consent": 403,
    "forbidden": 403,
    "not_found": 404,
    "conflict": 409,
    "too_large": 413,
    "busy": 429,
    "storage": 503,
}
CODE = {status: code for code, status in STATUS.items()}


def _refuse(
    code: str, message: str, status: int | None = None, headers: Mapping[str, str] | None = None
) -> JSONResponse:
    return JSONResponse(Refusal(error=Fault(code=code, message=message)).model_dump(), status or STATUS[code], headers)


def handle_failures(app: FastAPI) -> None:
    @app.exception_handler(RequestError)
    async def refused(_: Request, error: RequestError) -> JSONResponse:
        return _refuse(error.code, error.message)

    @app.exception_handler(HTTPException)
    async def turned_away(_: Request, error: HTTPException) -> JSONResponse:
        return _refuse(CODE.get(error.status_code, "bad_request"), error.detail, error.status_code, error.headers)

    @app.exception_handler(RequestValidationError)
    async def malformed(_: Request, error: RequestValidationError) -> JSONResponse:
        faults = error.errors()[:5]
        oversized = any(it["type"] == "too_long" or it.get("ctx", {}).get("max_length") == MAX_TEXT for it in faults)
        causes = "; ".join(f"{'.'.join(map(str, it['loc'])):.80}: {it['msg']}" for it in faults)
        return _refuse("too_large" if oversized else "bad_request", causes)

    @app.exception_handler(SQLAlchemyError)
    async def database_failed(_: Request, error: SQLAlchemyError) -> JSONResponse:
        # The database's own message can quote the row at fault.
        log.error("hub.database_failed cause=%s", type(getattr(error, "orig", error)).__name__)
        return _refuse("storage", "the hub's database failed; sending the request again is safe")
