"""Turns an exception into a reply and a log line, neither of which holds what anyone said."""

import logging
import traceback
from pathlib import Path

import apsw

from robotmem.protocol.envelope import RequestError
from robotmem.store.connections import UNWRITABLE
from robotmem.store.schema import StorageError

log = logging.getLogger(__name__)

STORAGE_FAULTS = (*UNWRITABLE, apsw.BusyError, apsw.CorruptError, apsw.NotADBError, StorageError)


def report(task: str, error: Exception) -> RequestError:
    if isinstance(error, RequestError):
        return error
    if isinstance(error, STORAGE_FAULTS):
        log.warning("%s.storage_failed: %s", task, error)
        return RequestError("storage", f"the store failed: {error}")
    # The message of an unforeseen error may quote its input, so only its type and place are told.
    places = (f"{Path(frame.filename).name}:{frame.lineno}" for frame in traceback.extract_tb(error.__traceback__))
    log.error("%s.failed: %s at %s", task, type(error).__name__, " > ".join(places))
    return RequestError("internal", f"{type(error).__name__}; the daemon's log tells where")
