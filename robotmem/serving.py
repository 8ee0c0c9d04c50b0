"""What the HTTP servers share: a limit on bodies, and one shape of refusal that repeats nothing that was sent."""

from collections.abc import Mapping

from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from starlette.convertors import PathConvertor, register_url_convertor
from starlette.exceptions import HTTPException
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from robotmem.protocol.envelope import MAX_REQUEST_BYTES, MAX_TEXT, RequestError
from robotmem.protocol.hub import Fault, Refusal

_STATUS = {
    "bad_request": 400,
    "unauthorized": 401,
    "no_consent": 403,
    "forbidden": 403,
    "not_found": 404,
    "conflict": 409,
    "too_large": 413,
    "busy": 429,
    "internal": 500,
    "storage": 503,
}
_CODE = {status: code for code, status in _STATUS.items()}


class _AnyText(PathConvertor):
    regex = r"[\s\S]+"


def any_text(parameter: str) -> str:
    """A path parameter that may hold slashes and line breaks, as a person's id may."""
    register_url_convertor("anytext", _AnyText())
    return f"{{{parameter}:anytext}}"


class SizeLimit:
    """Counts a body as it arrives, since its declared length may be missing or untrue."""

    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        size = 0

        async def counted() -> Message:
            nonlocal size
            message = await receive()
            size += len(message.get("body", b""))
            if size > MAX_REQUEST_BYTES:
                raise HTTPException(413, f"a request may have at most {MAX_REQUEST_BYTES} bytes")
            return message

        await self._app(scope, counted, send)


def refuse(
    code: str, message: str, status: int | None = None, headers: Mapping[str, str] | None = None
) -> JSONResponse:
    return JSONResponse(Refusal(error=Fault(code=code, message=message)).model_dump(), status or _STATUS[code], headers)


def handle_refusals(app: FastAPI) -> None:
    @app.exception_handler(RequestError)
    async def refused(_: Request, error: RequestError) -> JSONResponse:
        return refuse(error.code, error.message)

    @app.exception_handler(HTTPException)
    async def turned_away(_: Request, error: HTTPException) -> JSONResponse:
        return refuse(_CODE.get(error.status_code, "bad_request"), error.detail, error.status_code, error.headers)

    @app.exception_handler(RequestValidationError)
    async def malformed(_: Request, error: RequestValidationError) -> JSONResponse:
        if isinstance(error.body, bytes):
            return refuse("bad_request", "send the body with Content-Type: application/json")
        faults = error.errors()[:5]
        if faults[0]["type"] == "json_invalid":
            return refuse("bad_request", f"the body is not valid JSON, at character {faults[0]['loc'][-1]}")
        oversized = any(it["type"] == "too_long" or it.get("ctx", {}).get("max_length") == MAX_TEXT for it in faults)
        causes = "; ".join(f"{'.'.join(map(str, it['loc'])):.80}: {it['msg']}" for it in faults)
        return refuse("too_large" if oversized else "bad_request", causes)
