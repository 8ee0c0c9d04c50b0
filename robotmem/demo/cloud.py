"""The demo's cloud: a real hub on loopback, which the robot syncs with."""

from collections.abc import Iterator
from contextlib import contextmanager

import httpx

from robotmem.hub import tokens
from robotmem.hub.database import open_database
from robotmem.protocol import Turn
from robotmem.scratch import ScratchDaemon, free_port, running
from robotmem.sync.hub_client import HubClient
from robotmem.sync.rounds import sync_once


class Cloud:
    def __init__(self, daemon: ScratchDaemon, person: str, backend: httpx.Client, hub: HubClient) -> None:
        self._daemon, self._person, self._backend, self._hub = daemon, person, backend, hub

    def deliver(self, turn: Turn) -> None:
        """Does what a text or phone backend does, and then what `robotmem sync` does."""
        body = {"turns": [turn.model_dump(mode="json")]}
        self._backend.post(f"/v1/people/{self._person}/turns", json=body).raise_for_status()
        self.sync()

    def sync(self) -> None:
        sync_once(self._daemon.client, self._hub)


@contextmanager
def local_cloud(daemon: ScratchDaemon, person: str) -> Iterator[Cloud]:
    folder = daemon.folder / "hub"
    token = tokens.issue(open_database(folder), [person])
    port = free_port()
    url = f"http://127.0.0.1:{port}"
    with httpx.Client(base_url=url, headers={"Authorization": f"Bearer {token}"}, trust_env=False) as backend:

        def is_ready() -> bool:
            try:
                return backend.get("/healthz").is_success
            except httpx.TransportError:
                return False

        arguments = ["hub", "serve", "--data-dir", str(folder), "--port", str(port)]
        with running(arguments, daemon.folder / "hub.log", is_ready):
            yield Cloud(daemon, person, backend, HubClient(url, token))
