"""Keeps other sites out, and keeps the page to its own files."""

import re
from collections.abc import Iterable
from ipaddress import ip_address

from starlette.datastructures import Headers, MutableHeaders
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from robotmem.serving import refuse

# Trusted types make the browser refuse to parse any string as markup, so remembered text stays text.
_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; base-uri 'none'; "
    "form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'; trusted-types 'none'"
)
_HEADERS = {
    "Cache-Control": "no-store",
    "Content-Security-Policy": _POLICY,
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


class Guard:
    """A key travels in a header and never in a cookie, so another site has none to borrow. This is the second fence."""

    def __init__(self, app: ASGIApp, names: Iterable[str]) -> None:
        self._app = app
        self._names = {"localhost", *map(_name, names)}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_HEADERS)
            await send(message)

        objection = self._objection(Headers(scope=scope))
        await (refuse("forbidden", objection) if objection else self._app)(scope, receive, with_headers)

    def _objection(self, headers: Headers) -> str | None:
        host = headers.get("host", "")
        # DNS rebinding needs a name that the other site controls; an address cannot be rebound.
        if _name(host) not in self._names and not _is_address(_name(host)):
            return "this server does not go by that name; use its address, or start it with --allow-host NAME"
        other_origin = "origin" in headers and headers["origin"].partition("://")[2].lower() != host.lower()
        other_site = headers.get("sec-fetch-site") in ("cross-site", "same-site")
        following_link = headers.get("sec-fetch-dest") == "document"
        return "requests from other sites are refused" if other_origin or (other_site and not following_link) else None


def _name(host: str) -> str:
    return re.sub(r":\d+$", "", host).strip("[]").removesuffix(".").lower()


def _is_address(name: str) -> bool:
    try:
        ip_address(name)
    except ValueError:
        return False
    return True
