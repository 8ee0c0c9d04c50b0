"""Long-term memory for a companion robot. Importing this package loads no ML library."""

from robotmem.client import AsyncClient, Client, DaemonUnavailable
from robotmem.errors import RobotmemError
from robotmem.protocol import ContextReply, Memory, RequestError, Turn
from robotmem.version import __version__

__all__ = [
    "AsyncClient",
    "Client",
    "ContextReply",
    "DaemonUnavailable",
    "Memory",
    "RequestError",
    "RobotmemError",
    "Turn",
    "__version__",
]
