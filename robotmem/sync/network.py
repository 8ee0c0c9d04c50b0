"""What every call to another machine needs: a safe address, timeouts and backoff."""

import ipaddress
import random
import ssl
from functools import cache

import httpx

from robotmem.errors import RobotmemError

CONNECT_SECONDS = 10.0
REPLY_SECONDS = 60.0
FIRST_DELAY_SECONDS = 0.25
LONGEST_DELAY_SECONDS = 30.0


class Unreachable(RobotmemError):
    """A failure that may pass by itself."""

    def __init__(self, message: str, retry_after: float = 0) -> None:
        super().__init__(message)
        self.retry_after = retry_after


def delay(failures: int) -> float:
    """Random, so that a fleet that lost its hub does not come back in step."""
    return min(LONGEST_DELAY_SECONDS, FIRST_DELAY_SECONDS * 2 ** min(failures - 1, 16)) * random.uniform(0.5, 1)


def _is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


def checked_url(url: str, what: str) -> httpx.URL:
    try:
        parsed = httpx.URL(url)
    except httpx.InvalidURL:
        parsed = httpx.URL()
    if parsed.scheme not in ("http", "https") or not parsed.host or parsed.userinfo or parsed.query:
        raise RobotmemError(f"{what} must be a URL of the form https://HOST[:PORT][/PATH]")
    if parsed.scheme == "http" and not _is_loopback(parsed.host):
        raise RobotmemError(f"{what} must use https://; plain HTTP is allowed only to loopback")
    return parsed


@cache
def _certificates() -> ssl.SSLContext:
    return httpx.create_ssl_context()


def connect(url: str, what: str) -> httpx.Client:
    base = checked_url(url, what)
    return httpx.Client(
        base_url=base,
        timeout=httpx.Timeout(REPLY_SECONDS, connect=CONNECT_SECONDS),
        verify=_certificates(),
        trust_env=not _is_loopback(base.host),  # a proxy would carry plain HTTP off the machine
    )


def send(http: httpx.Client, request: httpx.Request, what: str) -> httpx.Response:
    """Raises `Unreachable` for whatever is worth another try. No message holds the request's address."""
    try:
        response = http.send(request)
    except httpx.RequestError as error:
        raise Unreachable(f"cannot reach {what}: {str(error) or type(error).__name__}") from None
    if response.status_code in (408, 429) or response.is_server_error:
        asked = response.headers.get("Retry-After", "")
        retry_after = min(float(asked), LONGEST_DELAY_SECONDS) if asked.isdecimal() else 0
        raise Unreachable(f"{what} answered {response.status_code} {response.reason_phrase}", retry_after)
    return response
