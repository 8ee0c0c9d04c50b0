"""The client of the hub's sync routes."""

from typing import Any, TypeVar
from urllib.parse import quote

import httpx
from pydantic import BaseModel, ValidationError

from robotmem.errors import RobotmemError
from robotmem.protocol.hub import Answer, Offer, People, Refusal
from robotmem.sync import network

Reply = TypeVar("Reply", bound=BaseModel)


class HubRefused(RobotmemError):
    """A failure that trying again at once would not mend."""


def person_path(person: str) -> str:
    # Dots are escaped too, or an id of two of them would be read as the parent path.
    return "/v1/people/" + quote(person, safe="").replace(".", "%2E")


class HubClient:
    """Safe to share between threads."""

    def __init__(self, url: str, token: str) -> None:
        if not token or not all("!" <= character <= "~" for character in token):
            raise RobotmemError("the hub token is not one that `robotmem hub token` printed")
        self._http = network.connect(url, "the hub's address")
        self._http.headers.update({"Authorization": f"Bearer {token}", "Content-Type": "application/json"})

    def people(self, unless: str | None = None, wait: float = 0) -> People:
        return self._call(People, "GET", "/v1/people", params={"unless": unless, "wait": wait} if unless else {})

    def exchange(self, person: str, offer: Offer) -> Answer:
        return self._call(Answer, "POST", f"{person_path(person)}/sync", content=offer.model_dump_json())

    def _call(self, reply: type[Reply], method: str, path: str, **parts: Any) -> Reply:
        response = network.send(self._http, self._http.build_request(method, path, **parts), "the hub")
        if response.status_code in (404, 405):
            raise HubRefused(f"there is no robotmem hub at this path (HTTP {response.status_code}); check the address")
        if not response.is_success:
            raise HubRefused(f"the hub refused: {_read(Refusal, response).error.message}")
        return _read(reply, response)

    def close(self) -> None:
        self._http.close()


def _read(model: type[Reply], response: httpx.Response) -> Reply:
    try:
        return model.model_validate_json(response.content)
    except ValidationError:
        raise HubRefused(
            f"the reply (HTTP {response.status_code}) is not a robotmem hub's; check the address"
        ) from None
