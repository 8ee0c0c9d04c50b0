"""The page and the API, put together."""

from collections.abc import Iterable
from pathlib import Path

from fastapi import FastAPI, Request
from fastapi.responses import FileResponse, JSONResponse
from fastapi.staticfiles import StaticFiles

from robotmem.client import Client, DaemonUnavailable
from robotmem.protocol.envelope import Done
from robotmem.serving import SizeLimit, handle_refusals, refuse
from robotmem.web import page
from robotmem.web.guard import Guard
from robotmem.web.keys import Keys
from robotmem.web.rest import routes as rest

STATIC = Path(__file__).with_name("static")


def create_app(client: Client, keys: Keys, agent_id: str, host_names: Iterable[str]) -> FastAPI:
    # The documentation pages would load their scripts from another host.
    app = FastAPI(title="robotmem memories", version="1", docs_url=None, redoc_url=None, redirect_slashes=False)
    app.state.client, app.state.keys, app.state.agent_id = client, keys, agent_id
    app.include_router(rest.routes)
    app.include_router(page.routes)
    app.mount("/static", StaticFiles(directory=STATIC))
    app.add_middleware(SizeLimit)
    app.add_middleware(Guard, names=host_names)
    handle_refusals(app)

    @app.get("/", include_in_schema=False)
    def index() -> FileResponse:
        return FileResponse(STATIC / "index.html")

    @app.get("/healthz", operation_id="health")
    async def health() -> Done:
        """Answers while this server does, with or without the daemon."""
        return Done()

    @app.exception_handler(DaemonUnavailable)
    async def daemon_down(_: Request, error: DaemonUnavailable) -> JSONResponse:
        return refuse("unavailable", str(error), 503)

    return app
