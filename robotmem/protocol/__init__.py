"""Wire protocol 1. Each message is defined once, here; `docs/reference.md` is generated from these classes."""

from robotmem.protocol import archive, care, learning, memory, recall, review, sync
from robotmem.protocol.envelope import OPERATIONS, Request, RequestError
from robotmem.protocol.recall import ContextReply
from robotmem.protocol.shapes import CoreFact, Line, Memory, Turn

__all__ = [
    "OPERATIONS",
    "ContextReply",
    "CoreFact",
    "Line",
    "Memory",
    "Request",
    "RequestError",
    "Turn",
    "archive",
    "care",
    "learning",
    "memory",
    "recall",
    "review",
    "sync",
]
