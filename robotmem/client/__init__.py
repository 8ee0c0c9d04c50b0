"""Clients of the daemon's socket."""

from robotmem.client.asynchronous import AsyncClient
from robotmem.client.blocking import Client
from robotmem.client.exchange import DaemonUnavailable

__all__ = ["AsyncClient", "Client", "DaemonUnavailable"]
