"""A handler for each operation. The modules match those of `robotmem.protocol`."""

from robotmem.daemon.ops import archive, care, learning, memory, recall, review, status, sync

__all__ = ["archive", "care", "learning", "memory", "recall", "review", "status", "sync"]
